package sparse

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE

func create(path string) (*os.File, error) {
	// Windows keeps a temporary file in memory while it can, and the search index must not copy a program's secrets.
	const attributes = windows.FILE_ATTRIBUTE_TEMPORARY | windows.FILE_ATTRIBUTE_NOT_CONTENT_INDEXED
	handle, err := open(path, windows.GENERIC_READ|windows.GENERIC_WRITE, windows.CREATE_NEW, attributes)
	if err != nil {
		return nil, err
	}
	// FAT and exFAT refuse this. The file then works as well, but takes its full size.
	var returned uint32
	_ = windows.DeviceIoControl(handle, windows.FSCTL_SET_SPARSE, nil, 0, nil, 0, &returned, nil)
	return os.NewFile(uintptr(handle), path), nil
}

func open(path string, access, disposition, attributes uint32) (windows.Handle, error) {
	var handle windows.Handle
	name, err := windows.UTF16PtrFromString(path)
	if err == nil {
		handle, err = windows.CreateFile(name, access, shareAll, nil, disposition, attributes, 0)
	}
	if err != nil {
		return 0, &os.PathError{Op: "open", Path: path, Err: err}
	}
	return handle, nil
}

func usage(path string) int64 {
	handle, err := open(path, windows.FILE_READ_ATTRIBUTES, windows.OPEN_EXISTING, 0)
	if err != nil {
		return 0
	}
	defer windows.CloseHandle(handle)
	// This is a FILE_STANDARD_INFO. For a sparse file, its first field counts only the clusters in use.
	var info struct {
		allocationSize, _ int64
		_                 [8]byte
	}
	err = windows.GetFileInformationByHandleEx(handle, windows.FileStandardInfo, (*byte)(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)))
	if err != nil {
		return 0
	}
	return info.allocationSize
}
