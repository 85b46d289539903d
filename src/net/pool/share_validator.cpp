#include "net/pool/share_validator.h"

#include <algorithm>

#include "net/protocols/common/limits.h"

namespace sluice {
namespace {

constexpr std::size_t remembered_jobs = 16;

ShareVerdict invalid(std::string_view reason) {
  return {ShareVerdict::Kind::invalid, reason};
}

Bytes input_of(const Job& job, const SubmittedShare& share) {
  Bytes input = job.input_for(share.roll, share.nonce);
  input.resize(input.size() - std::min(share.input_end.size(), input.size()));
  input.insert(input.end(), share.input_end.begin(), share.input_end.end());
  return input;
}

ShareVerdict check(Hasher& hasher, const Job& job, const SubmittedShare& share, bool replaced) {
  const Digest digest = hasher.hash(input_of(job, share), job.height.value_or(0));
  if ((share.hash && share.hash != digest.hash) || (share.mix && share.mix != digest.mix))
    return invalid("Wrong hash");
  if (!job.target.met_by(digest.hash, job.algorithm->hash_order)) return invalid("Low difficulty share");
  return replaced ? ShareVerdict{ShareVerdict::Kind::stale, "Stale share"} : ShareVerdict{};
}

}  // namespace

ShareValidator::ShareValidator(Loop& loop, const Algorithm& algorithm)
    : loop_(loop), hasher_(algorithm.make_hasher(algorithm)) {}

void ShareValidator::start_job(Job job) {
  std::erase_if(jobs_, [&](const KnownJob& it) { return it.job.id == job.id; });
  jobs_.push_back({.job = std::move(job)});
  if (jobs_.size() > remembered_jobs) jobs_.pop_front();
}

void ShareValidator::validate(const SubmittedShare& share, OnVerdict on_verdict) {
  const auto known =
      std::ranges::find_if(jobs_, [&](const KnownJob& it) { return it.job.id == share.job_id; });
  if (known == jobs_.end()) return on_verdict(invalid("Unknown job"));
  if (queue_.size() >= limits::unanswered_shares) return on_verdict(invalid("Too many shares at once"));
  if (!known->seen.insert(sha256(input_of(known->job, share))).second)
    return on_verdict(invalid("Duplicate share"));

  const bool replaced = &*known != &jobs_.back();
  queue_.push_back(
      {[job = known->job, share, replaced](Hasher& hasher) { return check(hasher, job, share, replaced); },
       std::move(on_verdict)});
  if (queue_.size() == 1) check_next();
}

void ShareValidator::check_next() {
  const auto verdict = std::make_shared<ShareVerdict>();
  loop_.run_in_background(
      [verdict, hasher = hasher_, work = queue_.front().check] { *verdict = work(*hasher); },
      [this, verdict, self = lifetime_.watch()] {
        if (self.expired()) return;
        const PendingShare done = std::move(queue_.front());
        queue_.pop_front();
        if (!queue_.empty()) check_next();
        done.on_verdict(*verdict);
      });
}

}  // namespace sluice
