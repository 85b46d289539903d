#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <string>

struct uv_loop_s;

namespace sluice {

struct ProgramCall {
  std::string program;                           // A path, or a name on the PATH. No shell reads it.
  std::map<std::string, std::string> variables;  // Added to this process's environment.
  std::chrono::duration<double> limit{10};
  std::function<bool()> is_unwanted;  // Asked 50 times a second, if set.
};

struct ProgramResult {
  std::string output;   // The first 64 KiB of its stdout.
  std::string failure;  // Empty after an exit status of 0.
};

// This process's environment, by name.
std::map<std::string, std::string> environment_variables();

// Whether an executable file has this path, or this name on the PATH.
bool program_exists(const std::string& program);

// Starts a program, and calls `on_end` from the loop. A program that outlasts its limit, or is no longer
// wanted, is killed with its children.
using OnProgramEnd = std::function<void(const ProgramResult&)>;
void start_program(uv_loop_s* loop, ProgramCall call, OnProgramEnd on_end);
// The same, but it blocks until the program has ended.
ProgramResult run_program(const ProgramCall& call);

}  // namespace sluice
