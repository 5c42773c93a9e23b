#pragma once

// A public header: what it gives keeps working in later releases.
//
// What a controller of the object store is built from: objects and their requests, informers, the
// work queue, and the cloud's requests. It knows nothing of the simulator. Link stalemate::core.
#include "stalemate/core/balancers/cloud_api.hpp"  // IWYU pragma: export
#include "stalemate/core/objects/kind.hpp"         // IWYU pragma: export
#include "stalemate/core/objects/work_queue.hpp"   // IWYU pragma: export
#include "stalemate/ports.hpp"                     // IWYU pragma: export
#include "stalemate/records/catalog_requests.hpp"  // IWYU pragma: export
