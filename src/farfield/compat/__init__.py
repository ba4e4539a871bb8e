"""What only the files of earlier releases need. Nothing but loading imports it."""
