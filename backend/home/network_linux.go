package home

import (
	"os"
	"regexp"
	"strings"
)

// remoteMount matches the source and type of a mount: host:/path, //host/share, or a type that names no host.
var remoteMount = regexp.MustCompile(`^([^/ ]+:|//)| (9p|afs|ceph|cifs|davfs|lustre|nfs4?|smb3|fuse\.(glusterfs|rclone|s3fs|sshfs))$`)

func onNetwork(path string) (remote bool) {
	mounts, _ := os.ReadFile("/proc/self/mounts")
	unescape, deepest := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`), 0
	for line := range strings.Lines(string(mounts)) {
		if fields := strings.Fields(line); len(fields) >= 3 {
			point := strings.TrimSuffix(unescape.Replace(fields[1]), "/") + "/"
			if strings.HasPrefix(path+"/", point) && len(point) >= deepest {
				remote, deepest = remoteMount.MatchString(fields[0]+" "+fields[2]), len(point)
			}
		}
	}
	return remote
}
