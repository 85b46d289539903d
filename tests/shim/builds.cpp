// SHIM_EDIT=OLD=>NEW   replaces text in the source of every program. If none had it, the exit status is 99
// SHIM_CRASH_ON=TEXT   a build whose options hold the text raises SIGSEGV
// SHIM_BUILD_DELAY=S   every build takes so many seconds more
// SHIM_FAULTS=FOLDER   builds fail while a file "unbuildable" is there, and SHIM_EDIT waits for "miscompile"
// SHIM_DUMP=FOLDER     writes each program to N.cl, its options in the first line; every launch fails

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <thread>

#include "shim.h"

namespace {

// A thread builds each program right after it creates it.
std::string& newest_source() {
  thread_local std::string source;
  return source;
}

// A test whose text has left the kernels would otherwise go on, and test nothing.
struct EditCheck {
  std::atomic<bool> was_applied = false;

  ~EditCheck() {
    if (was_applied) return;
    std::fputs("shim: no program has the text of SHIM_EDIT\n", stderr);
    std::_Exit(99);
  }
};

}  // namespace

cl_program clCreateProgramWithSource(cl_context context, cl_uint /*count*/, const char** texts,
                                     const size_t* /*lengths*/, cl_int* status) {
  std::string& source = newest_source() = texts[0];
  const bool is_due = !shim::setting("SHIM_FAULTS") || shim::has_fault("miscompile");
  if (const auto edit = shim::setting("SHIM_EDIT"); edit && is_due) {
    const std::string old = edit->substr(0, edit->find("=>"));
    const std::size_t place = source.find(old);
    if (place != std::string::npos) source.replace(place, old.size(), edit->substr(old.size() + 2));
    static EditCheck check;
    if (place != std::string::npos) check.was_applied = true;
  }
  shim::emulate_radeon(source);
  const char* text = shim::setting("SHIM_DUMP") ? "kernel void empty() {}" : source.c_str();
  return REAL(clCreateProgramWithSource)(context, 1, &text, nullptr, status);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                      void(CL_CALLBACK* notify)(cl_program, void*), void* data) {
  if (const auto text = shim::setting("SHIM_CRASH_ON");
      text && std::string(options).find(*text) != std::string::npos) {
    for (;;) std::raise(SIGSEGV);  // Again and again, as a fault does: the compiler's handler returns.
  }
  if (shim::has_fault("unbuildable")) return CL_BUILD_PROGRAM_FAILURE;
  std::this_thread::sleep_for(std::chrono::duration<double>(shim::number("SHIM_BUILD_DELAY").value_or(0)));
  if (const auto folder = shim::setting("SHIM_DUMP")) {
    static std::atomic<int> dumped;
    std::ofstream(*folder + '/' + std::to_string(dumped++) + ".cl") << "// " << options << '\n'
                                                                    << newest_source();
    options = "";
  }
  return REAL(clBuildProgram)(program, count, devices, options, notify, data);
}

cl_kernel clCreateKernel(cl_program program, const char* name, cl_int* status) {
  return REAL(clCreateKernel)(program, shim::setting("SHIM_DUMP") ? "empty" : name, status);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  return shim::setting("SHIM_DUMP") ? CL_SUCCESS : REAL(clSetKernelArg)(kernel, index, size, value);
}
