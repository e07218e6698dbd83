// This library lets programs of today's Go run under Wine 8. Go's runtime loads a library
// of this name at its start, so neither rtsearch nor the go command has to be changed.

#include <string.h>
#include <windows.h>
#include <winternl.h>
#include <ntsecapi.h>

// ProcessPrng is the runtime's source of random bytes, which Wine 8 lacks.
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *data, SIZE_T size) {
	return RtlGenRandom(data, size);
}

#define NOT_IMPLEMENTED ((NTSTATUS)0xC0000002)
#define INVALID_INFO_CLASS ((NTSTATUS)0xC0000003)

// setFileInformation refuses an unknown request as an older Windows does. os.RemoveAll
// then deletes in the older way, whereas it gives up at Wine's own "not implemented".
static NTSTATUS NTAPI setFileInformation(HANDLE file, IO_STATUS_BLOCK *io, void *info, ULONG size, FILE_INFORMATION_CLASS class) {
	NTSTATUS status = NtSetInformationFile(file, io, info, size, class);
	return status == NOT_IMPLEMENTED ? INVALID_INFO_CLASS : status;
}

// replaceExport makes later look-ups of a library's function, in this process, find another function.
static void replaceExport(const char *library, const char *name, void *function) {
	BYTE *base = (BYTE *)GetModuleHandleA(library);
	IMAGE_NT_HEADERS *headers = (void *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew);
	IMAGE_EXPORT_DIRECTORY *exports = (void *)(base + headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress);
	DWORD *names = (void *)(base + exports->AddressOfNames);
	WORD *ordinals = (void *)(base + exports->AddressOfNameOrdinals);
	DWORD *offsets = (void *)(base + exports->AddressOfFunctions);

	for (DWORD i = 0; i < exports->NumberOfNames; i++) {
		if (strcmp((char *)base + names[i], name) != 0) {
			continue;
		}
		DWORD *offset = &offsets[ordinals[i]];
		DWORD protection;
		VirtualProtect(offset, sizeof *offset, PAGE_READWRITE, &protection);
		// The offset has 32 bits, so the script links this library a little above Wine's ntdll.
		*offset = (BYTE *)function - base;
		VirtualProtect(offset, sizeof *offset, protection, &protection);
	}
}

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *reserved) {
	if (reason == DLL_PROCESS_ATTACH) {
		replaceExport("ntdll.dll", "NtSetInformationFile", setFileInformation);
	}
	return TRUE;
}
