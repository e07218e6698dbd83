package paths

// Windows ignores the mode of a file. Its rights are in an access control list, which a new file inherits from its folder.
// As root does on Unix, the system and the administrators count as no other users: they can take any file anyway.

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

// TempVariable is the environment variable that chooses the temporary folder.
const TempVariable = "TMP"

// user returns the user of this process. Without one, no folder can be private.
var user = sync.OnceValues(func() (*windows.SID, error) {
	u, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return nil, err
	}
	return u.User.Sid, nil
})

// isTrusted reports whether an identity stands for nobody but the user, the system or the administrators.
func isTrusted(sid *windows.SID) bool {
	own, err := user()
	return err == nil && sid.Equals(own) || slices.ContainsFunc([]windows.WELL_KNOWN_SID_TYPE{
		windows.WinLocalSystemSid, windows.WinBuiltinAdministratorsSid, windows.WinCreatorOwnerSid, windows.WinCreatorOwnerRightsSid,
	}, sid.IsWellKnown)
}

// OwnedByUser reports whether the file at path, which info describes, belongs to the user of this process.
// What the user makes in an elevated terminal belongs to the administrators, which counts too.
func OwnedByUser(path string, _ fs.FileInfo) bool {
	descriptor, err := windows.GetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.OWNER_SECURITY_INFORMATION)
	if err != nil || descriptor == nil {
		return false
	}
	owner, _, err := descriptor.Owner()
	return err == nil && owner != nil && isTrusted(owner)
}

// isOpenToOthers reports whether a folder, or a file that is made in it, may give another user any right.
func isOpenToOthers(dir string, _ fs.FileInfo) bool {
	descriptor, err := windows.GetNamedSecurityInfo(dir, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err != nil || descriptor == nil {
		return true
	}
	list, _, err := descriptor.DACL()
	if err != nil || list == nil { // with no list, as on FAT, everyone has all rights
		return true
	}
	for i := range uint32(list.AceCount) {
		var entry *windows.ACCESS_ALLOWED_ACE
		if err := windows.GetAce(list, i, &entry); err != nil {
			return true
		}
		kind := entry.Header.AceType
		isOwn := kind == windows.ACCESS_ALLOWED_ACE_TYPE && isTrusted((*windows.SID)(unsafe.Pointer(&entry.SidStart)))
		if !isOwn && kind != windows.ACCESS_DENIED_ACE_TYPE {
			return true
		}
	}
	return false
}

// privateDescriptor returns rights that only the user and the system have, and that
// a folder passes on to all that it holds. Nothing is inherited from the folder above.
func privateDescriptor() (*windows.SECURITY_DESCRIPTOR, error) {
	own, err := user()
	if err != nil {
		return nil, err
	}
	return windows.SecurityDescriptorFromString(fmt.Sprintf("O:%[1]sD:P(A;OICI;FA;;;%[1]s)(A;OICI;FA;;;SY)", own))
}

// mkdir creates a folder that has its private rights from the first moment, if the file system has rights at all.
func mkdir(dir string) error {
	descriptor, err := privateDescriptor()
	name, nameErr := windows.UTF16PtrFromString(dir)
	err = errors.Join(err, nameErr)
	if err == nil {
		attributes := windows.SecurityAttributes{SecurityDescriptor: descriptor}
		attributes.Length = uint32(unsafe.Sizeof(attributes))
		err = windows.CreateDirectory(name, &attributes)
	}
	if err != nil {
		return &fs.PathError{Op: "mkdir", Path: dir, Err: err}
	}
	return nil
}

func mkdirPrivate(dir string) error {
	if err := mkdir(dir); err != nil {
		return err
	}
	return CheckPrivate(dir)
}

// MkdirTemp is like [os.MkdirTemp], for a folder that only the user can open. Its name starts with prefix.
func MkdirTemp(parent, prefix string) (dir string, err error) {
	const maxAttempts = 100
	for range maxAttempts {
		dir = filepath.Join(parent, fmt.Sprint(prefix, rand.Uint32()))
		err = mkdir(dir)
		if !errors.Is(err, fs.ErrExist) {
			break
		}
	}
	if err != nil {
		return "", err
	}
	return dir, nil
}

// RestrictDir takes the rights to a folder, and to what it holds, from all but the user.
func RestrictDir(dir string) error { return restrict(dir) }

// RestrictFile takes the rights to a regular file from all but the user.
func RestrictFile(f *os.File) error { return restrict(f.Name()) }

func restrict(path string) error {
	if !isOpenToOthers(path, nil) { // that is so in the user's profile
		return nil
	}
	descriptor, err := privateDescriptor()
	if err != nil {
		return err
	}
	list, _, err := descriptor.DACL()
	if err == nil {
		const what = windows.DACL_SECURITY_INFORMATION | windows.PROTECTED_DACL_SECURITY_INFORMATION
		err = windows.SetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, what, nil, nil, list, nil)
	}
	if err != nil {
		return &fs.PathError{Op: "restrict", Path: path, Err: err}
	}
	return nil
}

// userID returns the last number of the user's identity, which tells the users of one machine or domain apart.
func userID() string {
	own, err := user()
	if err != nil {
		return ""
	}
	return fmt.Sprint(own.SubAuthority(uint32(own.SubAuthorityCount()) - 1))
}

func spareTempDir() string { return "" }
