package process

import "golang.org/x/sys/windows"

// Executable returns the path of the binary that a process runs.
func Executable(pid int) (string, error) {
	h, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return "", err
	}
	defer windows.CloseHandle(h)
	var name [windows.MAX_LONG_PATH]uint16
	size := uint32(len(name))
	err = windows.QueryFullProcessImageName(h, 0, &name[0], &size)
	return windows.UTF16ToString(name[:]), err
}
