"""The status page, the preview, health and metrics."""
