"""Each public function and command, beside what a user would write instead."""
