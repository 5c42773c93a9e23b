# A `nomad agent -dev` for trying the job on one machine. It looks for no Consul, Vault, cloud
# metadata service or newer release.
disable_update_check = true

consul {
  address          = "unix://no-consul.sock"
  auto_advertise   = false
  server_auto_join = false
  client_auto_join = false
}

client {
  options = {
    "fingerprint.denylist" = "env_aws,env_gce,env_azure,env_digitalocean,consul,vault"
    "driver.allowlist"     = "raw_exec"
  }
}

plugin "raw_exec" {
  config {
    enabled = true
  }
}
