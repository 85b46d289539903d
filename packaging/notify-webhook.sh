#!/bin/sh
# An example for `sluice --on-event`: it posts each event to a chat's webhook. It needs curl and jq.
# Put the webhook's URL into WEBHOOK_URL in the miner's environment.
set -eu
: "${WEBHOOK_URL:?must hold the URL of the webhook}"

# Discord reads "content", and Slack and Mattermost read "text". A pool's words stay text: they can neither
# break the JSON nor mention the whole channel.
message=$(jq -nc '
  "\(env.SLUICE_EVENT_RIG) [\(env.SLUICE_EVENT)] \(env.SLUICE_TEXT)"[:1500] | gsub("@"; "@\u200b") as $line
  | {content: $line, text: ($line | gsub("&"; "&amp;") | gsub("<"; "&lt;") | gsub(">"; "&gt;"))}')

# The URL is a secret, and other users can read a command's arguments, so it goes through the standard input.
printf 'url = "%s"\n' "$WEBHOOK_URL" |
  curl --config - --silent --show-error --fail --max-time 8 --retry 2 --output /dev/null \
    --header 'Content-Type: application/json' --data-binary "$message"
