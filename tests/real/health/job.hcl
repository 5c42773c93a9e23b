# Nothing listens on the port, and the check stays critical. So the allocation is never healthy.
job "web" {
  datacenters = ["dc1"]
  update {
    min_healthy_time = "3s"
    healthy_deadline = "12s"
  }
  group "web" {
    network {
      port "http" {}
    }
    task "web" {
      driver = "raw_exec"
      config {
        command = "/bin/sleep"
        args    = ["1d"]
      }
      resources {
        cpu    = 20
        memory = 32
      }
      service {
        name = "web"
        port = "http"
        check {
          name     = "alive"
          type     = "tcp"
          interval = "1s"
          timeout  = "1s"
        }
      }
    }
  }
}
