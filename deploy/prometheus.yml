scrape_configs:
  - job_name: sapper
    scrape_interval: 15s
    metrics_path: /metrics
    authorization:
      credentials_file: /etc/prometheus/sapper-key # one of SAPPER_API_KEYS
    # Each replica counts for itself. Under Compose and in the sapper namespace, this name lists them all.
    dns_sd_configs:
      - names: [api]
        type: A
        port: 8000
