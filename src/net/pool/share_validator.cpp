#include "net/pool/share_validator.h"

#include <algorithm>

#include "net/protocols/common/limits.h"

namespace sluice {
namespace {

constexpr std::size_t remembered_jobs = 16;

ShareVerdict invalid(std::string_view reason) {
  return {ShareVerdict::Kind::invalid, reason};
}

Bytes claimed_input(const Job& job, const Claim& claim) {
  Bytes input = job.input_for(claim.roll, claim.nonce);
  input.resize(input.size() - std::min(claim.input_end.size(), input.size()));
  input.insert(input.end(), claim.input_end.begin(), claim.input_end.end());
  return input;
}

ShareVerdict examine(Hasher& hasher, const Job& job, const Claim& claim, bool replaced) {
  const Digest digest = hasher.hash(claimed_input(job, claim), job.height.value_or(0));
  if ((claim.hash && claim.hash != digest.hash) || (claim.mix && claim.mix != digest.mix))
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

void ShareValidator::validate(const Claim& claim, OnVerdict on_verdict) {
  const auto known =
      std::ranges::find_if(jobs_, [&](const KnownJob& it) { return it.job.id == claim.job_id; });
  if (known == jobs_.end()) return on_verdict(invalid("Unknown job"));
  if (cases_.size() >= limits::unanswered_shares) return on_verdict(invalid("Too many shares at once"));
  if (!known->claimed.insert(sha256(claimed_input(known->job, claim))).second)
    return on_verdict(invalid("Duplicate share"));

  const bool replaced = &*known != &jobs_.back();
  cases_.push_back(
      {[job = known->job, claim, replaced](Hasher& hasher) { return examine(hasher, job, claim, replaced); },
       std::move(on_verdict)});
  if (cases_.size() == 1) hear_first_case();
}

void ShareValidator::hear_first_case() {
  const auto verdict = std::make_shared<ShareVerdict>();
  loop_.run_in_background(
      [verdict, hasher = hasher_, work = cases_.front().examine] { *verdict = work(*hasher); },
      [this, verdict, self = lifetime_.watch()] {
        if (self.expired()) return;
        const Case heard = std::move(cases_.front());
        cases_.pop_front();
        if (!cases_.empty()) hear_first_case();
        heard.on_verdict(*verdict);
      });
}

}  // namespace sluice
