"""For the person on call: status, the report, notifications and the doctor."""
