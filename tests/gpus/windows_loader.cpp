// A stand-in for Windows' OpenCL loader, in which every device is at the address of the stand-ins' GPU. The
// test that builds it forwards all other calls.
#include <windows.h>

#include <array>
#include <cstring>

namespace {

constexpr unsigned extensions = 0x1030;
constexpr unsigned pci_bus_info = 0x410F;

}  // namespace

extern "C" int clGetDeviceInfo(void* device, unsigned key, size_t room, void* value, size_t* size) {
  const auto give = [&](const auto& answer) {
    if (size) *size = sizeof answer;
    if (value) std::memcpy(value, &answer, sizeof answer);
    return 0;
  };
  if (key == extensions) return give("cl_khr_pci_bus_info");
  if (key == pci_bus_info) return give(std::array<unsigned, 4>{0xfa4e, 3});
  const FARPROC real = GetProcAddress(LoadLibraryW(L"OpenCL.dll"), "clGetDeviceInfo");
  return reinterpret_cast<decltype(&clGetDeviceInfo)>(real)(device, key, room, value, size);
}
