// A stand-in for ADL, with a GPU on bus 3 that it lists twice, an older one on bus 10, and NVIDIA's on
// bus 5. Its structs are reached by their offsets, so as to share no layout with the miner.
#include <array>
#include <cstddef>
#include <utility>

extern "C" {

int ADL2_Main_Control_Create(void* (*)(int), int, const void** context) {
  *context = "context";
  return 0;
}

int ADL2_Adapter_NumberOfAdapters_Get(void*, int* count) {
  *count = 4;
  return 0;
}

int ADL2_Adapter_AdapterInfo_Get(void*, int* words, int bytes) {
  if (bytes != 4 * 1572) return -1;
  int index = 0;
  for (const int bus : {5, 3, 3, 10}) {
    words[4 / 4] = index++;
    words[264 / 4] = bus;
    words[276 / 4] = bus == 5 ? 10 : 1002;
    words += 1572 / 4;
  }
  return 0;
}

int ADL2_New_QueryPMLogData_Get(void*, int index, int* words) {
  if (index != 1) return -8;
  using Sensor = std::pair<std::size_t, int>;
  for (const auto& [sensor, value] :
       std::array<Sensor, 7>{{{1, 2100}, {2, 2000}, {8, 61}, {9, 72}, {27, 80}, {15, 45}, {23, 130}}}) {
    words[1 + 2 * sensor] = 1;
    words[2 + 2 * sensor] = value;
  }
  return 0;
}

int ADL2_OverdriveN_Temperature_Get(void*, int, int, int* value) {
  *value = 66000;
  return 0;
}

int ADL2_Overdrive6_CurrentPower_Get(void*, int, int, int* value) {
  *value = 95 * 256;
  return 0;
}
}
