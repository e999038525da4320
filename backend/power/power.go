// Package power says whether the computer is running on its battery.
package power
