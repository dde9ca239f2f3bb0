echo started >> "$LOG"
eval "$STEPS"
