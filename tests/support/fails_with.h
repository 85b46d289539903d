#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string_view>

namespace sluice::test {

template <class Error>
testing::AssertionResult fails_with(std::string_view words, const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    if (std::string_view(error.what()).find(words) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "said: " << error.what();
  }
  return testing::AssertionFailure() << "no error about " << words;
}

}  // namespace sluice::test
