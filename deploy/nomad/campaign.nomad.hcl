# One campaign as a Nomad batch job, with an allocation for each shard. run-night submits it, waits,
# and makes the report. Every client needs the raw_exec driver, and the three paths below.

variable "id" {
  description = "The job's ID. Nomad runs nothing for a finished job that is submitted again."
  type        = string
}

variable "stalemate" {
  description = "The program."
  type        = string
}

variable "run_shard" {
  description = "deploy/run-shard."
  type        = string
}

variable "folder" {
  description = "Where the shards publish their results. All clients share it."
  type        = string
}

variable "shards" {
  type = number
}

variable "flags" {
  description = "Passed to `stalemate fuzz`. They must include --seed."
  type        = list(string)
}

variable "cpu_mhz" {
  description = "Reserved for each shard. Ask for one core for each of its --jobs."
  type        = number
  default     = 2000
}

variable "memory_mb" {
  description = "The hard limit for each shard. Zero means 256, and 384 more for each of its --jobs."
  type        = number
  default     = 0
}

locals {
  jobs = try(parseint(regex_replace(join(" ", var.flags), "^.*--jobs[ =]([0-9]+).*$", "$1"), 10), 1)
}

job "stalemate" {
  id   = var.id
  name = var.id
  type = "batch"

  group "shard" {
    count = var.shards

    # The fault may lie with the machine, so a failed shard goes straight back to the scheduler.
    restart {
      attempts = 0
      mode     = "fail"
    }

    reschedule {
      attempts       = 2
      interval       = "24h"
      delay          = "5s"
      delay_function = "constant"
      unlimited      = false
    }

    task "fuzz" {
      driver = "raw_exec"

      config {
        command = var.run_shard
        args    = concat([var.stalemate, var.folder, "$${NOMAD_ALLOC_INDEX}/${var.shards}"], var.flags)
      }

      resources {
        cpu    = var.cpu_mhz
        memory = var.memory_mb > 0 ? var.memory_mb : 256 + 384 * local.jobs
      }
    }
  }
}
