#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/errors.h"
#include "base/text.h"
#include "config/invocation.h"
#include "platform/files.h"
#include "platform/programs.h"
#include "support/environment.h"
#include "support/fails_with.h"
#include "support/temporary_folder.h"
#include "support/vectors.h"

namespace sluice {

// Runs in an empty working folder, which is also the user's config folder.
class ConfigTest : public testing::Test {
 protected:
  void SetUp() override {
    std::filesystem::current_path(folder_.path());
    test::set_variable(test::config_home, folder_.path().string().c_str());
    clear_variables();
  }

  void TearDown() override {
    std::filesystem::current_path(previous_);
    clear_variables();
  }

  static void clear_variables() {
    for (const auto& [name, value] : environment_variables()) {
      if (name.starts_with("SLUICE_")) test::set_variable(name.c_str(), nullptr);
    }
  }

  static void write(const std::string& text, const char* name = "config.json") {
    std::ofstream(name, std::ios::binary) << text;
  }

  static std::string source_file(const char* name) { return read_file(test::source_folder() / name).value(); }

  static Invocation run(std::string_view line) {
    std::vector<std::string> arguments;
    for (const std::string_view word : split(line, ' ')) {
      if (!word.empty()) arguments.emplace_back(word);
    }
    return read_invocation(arguments);
  }

  static std::vector<PoolSettings> pools(std::string_view line) { return run(line).config.network.pools; }

  // The notices and warnings, a line each.
  static std::string said(std::string_view line) {
    const Invocation invocation = run(line);
    return join(invocation.notices, "\n") + "\nwarnings:" + join(invocation.warnings, "\n");
  }

  static void expect_said(const std::string& line, const std::string& part) {
    const std::string text = said(line);
    EXPECT_NE(text.find(part), std::string::npos) << line << "\n" << text << "\nwanted: " << part;
  }

  static void expect_refusal(const std::string& line, const std::string& part) {
    EXPECT_TRUE(test::fails_with<UsageError>(part, [&] { run(line); })) << line << "\nwanted: " << part;
  }

  static void expect_file_refusal(const std::string& text, const std::string& part) {
    write(text);
    expect_refusal("bench", "config.json: " + part);
  }

  const Algorithm* const v1 = find_algorithm("lyra2-webchain");
  const Algorithm* const v2 = find_algorithm("lyra2v2-webchain");

 private:
  std::filesystem::path previous_ = std::filesystem::current_path();
  test::TemporaryFolder folder_;
};

}  // namespace sluice
