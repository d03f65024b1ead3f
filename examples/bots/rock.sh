#!/bin/sh
# The shortest bot for the line protocol.
#
#     outread match rps "cmd:sh examples/bots/rock.sh" reader

while read -r word rest; do
  if [ "$word" = choose ]; then echo "move rock"; fi
done
