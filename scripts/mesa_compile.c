// Has the first OpenCL device compile a program, so that Mesa prints the machine code of its kernels.
// Usage: mesa_compile FILE OPTIONS
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <fcntl.h>
#include <stdio.h>

// Mesa's stand-in for a GPU's kernel driver lacks this call, which a program with a constant table needs.
int drmSyncobjExportSyncFile(int device, unsigned handle, int* file) {
  *file = open("/dev/null", O_RDONLY);
  return 0;
}

int main(int count, char** arguments) {
  char* source = NULL;
  size_t room = 0;
  cl_platform_id platform;
  cl_device_id device;
  FILE* file = count == 3 ? fopen(arguments[1], "r") : NULL;
  if (!file || getdelim(&source, &room, '\0', file) < 0) return 2;
  if (clGetPlatformIDs(1, &platform, NULL) ||
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL)) {
    puts("Mesa offers no GPU");
    return 1;
  }
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, (const char**)&source, NULL, NULL);
  if (clBuildProgram(program, 1, &device, arguments[2], NULL, NULL) == CL_SUCCESS) return 0;
  static char log[1 << 20];
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
  puts(log);
  return 1;
}
