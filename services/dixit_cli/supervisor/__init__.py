"""Running a host: its data folder, its NATS server and its processes."""
