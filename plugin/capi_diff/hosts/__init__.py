"""What particular hosts pass in and expect back: kubectl diff, Argo CD and Flux."""
