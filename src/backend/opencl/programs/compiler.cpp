#include "backend/opencl/programs/compiler.h"

#include "backend/opencl/programs/crash_marker.h"
#include "base/text.h"
#include "base/ticker.h"
#include "platform/process.h"

namespace sluice::opencl {
namespace {

class Compiler {
 public:
  Compiler(const Device& device, cl_context context, const ProgramSource& source)
      : device_(device), api_(*device.api), context_(context), source_(source), text_(source.text()) {}

  // Of everything that shapes the binary, so that a new driver never gets an old one.
  Hash key() const {
    return sha256(
        bytes_of(join({text_, source_.options, device_.name, device_.version, device_.driver_version,
                       device_.platform_name, device_.platform_version, std::to_string(sizeof(void*))},
                      "\n")));
  }

  Program from_source() const {
    const CrashMarker marker(device_, "building " + source_.file, source_.options + text_);
    Program program;
    run_on_large_stack([&] { program = compile(); });
    return program;
  }

  std::optional<Program> from_binary(const std::string& binary) const {
    const std::size_t size = binary.size();
    const std::uint8_t* data = bytes_of(binary).data();
    cl_int status = CL_SUCCESS;
    Program program(api_.clCreateProgramWithBinary(context_, 1, &device_.id, &size, &data, nullptr, &status),
                    api_.clReleaseProgram);
    if (status != CL_SUCCESS || build(program) != CL_SUCCESS) return std::nullopt;
    return program;
  }

  // Empty if the driver gives none.
  std::string binary_of(const Program& program) const {
    const auto get = [&](cl_program_info key, auto& value) {
      return api_.clGetProgramInfo(program.get(), key, sizeof value, &value, nullptr) == CL_SUCCESS;
    };
    std::size_t size = 0;
    if (!get(CL_PROGRAM_BINARY_SIZES, size)) return {};
    std::string binary(size, '\0');
    char* data = binary.data();
    return get(CL_PROGRAM_BINARIES, data) ? binary : std::string();
  }

 private:
  Program compile() const {
    const char* text = text_.c_str();
    cl_int status = CL_SUCCESS;
    Program program(api_.clCreateProgramWithSource(context_, 1, &text, nullptr, &status),
                    api_.clReleaseProgram);
    check(status, "creating a program");
    status = build(program);
    if (status == CL_SUCCESS) return program;
    const std::string messages =
        query_text(api_.clGetProgramBuildInfo, program.get(), device_.id, CL_PROGRAM_BUILD_LOG);
    throw BuildError(
        fmt::format("building {} failed with {}\noptions: {}\ndevice: {}, {}, driver {}\n{:.8000}",
                    source_.file, describe_status(status), source_.options, device_.name, device_.c_version,
                    device_.driver_version, trim(messages)));
  }

  cl_int build(const Program& program) const {
    return api_.clBuildProgram(program.get(), 1, &device_.id, source_.options.c_str(), nullptr, nullptr);
  }

  const Device& device_;
  const Api& api_;
  cl_context context_;
  const ProgramSource& source_;
  std::string text_;
};

}  // namespace

BuiltProgram build_program(const Device& device, cl_context context, const ProgramSource& source,
                           ProgramCache& cache, CacheUse use, const Log& log) {
  const Compiler compiler(device, context, source);
  if (use == CacheUse::bypass) return {.program = compiler.from_source()};

  const Progress progress(log, "building " + source.file);
  ProgramCache::Entry entry(cache, compiler.key());
  if (const auto binary = use == CacheUse::normal ? entry.load() : std::nullopt) {
    if (auto program = compiler.from_binary(*binary)) {
      log.info("loaded {} from the cache, built with {}", source.file, source.options);
      return {.program = std::move(*program), .from_cache = true};
    }
    log.warning("the driver refused the cached binary of {}, so it is built again", source.file);
  }
  log.info("building {} with {}", source.file, source.options);
  Program program = compiler.from_source();
  if (cache.keeps_programs()) entry.store(compiler.binary_of(program));
  log.info("built {} in {}", source.file, format_duration(progress.elapsed()));
  return {.program = std::move(program)};
}

}  // namespace sluice::opencl
