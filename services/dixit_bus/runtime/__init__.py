"""Running a service: following a log, answering requests and doing what is due."""
