// Package power says whether the computer is running on its battery, and how much memory it has.
package power
