#pragma once

#include "pods/manifests.hpp"
#include "stalemate/records/jobs.hpp"

namespace stalemate::core::manifest {

void encode_job(const Object& job, Json& json);
void decode_job(Document& document, Object& job, const Object* stored);

/// Also for the template in a CronJob.
BatchJobSpec decode_job_spec(Document in, FieldErrors& errors);
void check_job_counts(const BatchJobSpec& spec, const std::string& path, FieldErrors& errors);

}  // namespace stalemate::core::manifest
