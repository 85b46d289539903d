// SHIM_EDIT=OLD=>NEW   replaces text in the source of every program
// SHIM_DUMP=FOLDER     writes each program to N.cl, its options in the first line, and fails its build

#include <atomic>
#include <fstream>

#include "shim.h"

namespace {

std::string source_of(cl_program program) {
  std::size_t size = 0;
  REAL(clGetProgramInfo)(program, CL_PROGRAM_SOURCE, 0, nullptr, &size);
  std::string text(size, '\0');
  REAL(clGetProgramInfo)(program, CL_PROGRAM_SOURCE, size, text.data(), nullptr);
  return text.substr(0, text.find('\0'));
}

}  // namespace

cl_program clCreateProgramWithSource(cl_context context, cl_uint /*count*/, const char** texts,
                                     const size_t* /*lengths*/, cl_int* status) {
  std::string source = texts[0];
  if (const auto edit = shim::setting("SHIM_EDIT")) {
    const std::string old = edit->substr(0, edit->find("=>"));
    const std::size_t place = source.find(old);
    if (place != std::string::npos) source.replace(place, old.size(), edit->substr(old.size() + 2));
  }
  const char* text = source.c_str();
  return REAL(clCreateProgramWithSource)(context, 1, &text, nullptr, status);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                      void(CL_CALLBACK* notify)(cl_program, void*), void* data) {
  if (const auto folder = shim::setting("SHIM_DUMP")) {
    static std::atomic<int> dumped;
    std::ofstream(*folder + '/' + std::to_string(dumped++) + ".cl") << "// " << options << '\n'
                                                                    << source_of(program);
    return CL_BUILD_PROGRAM_FAILURE;
  }
  return REAL(clBuildProgram)(program, count, devices, options, notify, data);
}
