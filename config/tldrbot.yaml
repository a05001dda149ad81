# tldrbot's settings. Fill in the login of one forum, or both; the rest is optional.
# A key that is commented out shows its default. Relative paths start at this file.
#
# Any key can come from the environment, and secrets should: for `password` under
# `lemmy`, set TLDRBOT_LEMMY__PASSWORD (two underscores). If you do write a secret
# here, put it in 'single quotes'.

lemmy:
  url:                  # the server that holds the bot's account, like https://lemmy.example
  username:
  password:             # TLDRBOT_LEMMY__PASSWORD

reddit:
  client_id:
  client_secret:        # TLDRBOT_REDDIT__CLIENT_SECRET
  username:
  password:             # TLDRBOT_REDDIT__PASSWORD
  refresh_token:        # in place of the password; `tldrbot login` obtains one
  # accept_invitations: false   # true: inviting the bot as a moderator opts a subreddit in

# database: tldrbot.db
# communities: communities      # one file in here for each community that wants the bot
# poll_seconds: 30
# resend_after_seconds: 120     # after a lost reply, wait this long before looking for it
# keep_outcomes_days: 30
# log_format: text              # or: json

fetch:
  # contact: ""                 # an e-mail address or link, so that sites can reach you
  # timeout_seconds: 20
  # per_host_delay_seconds: 1
  # max_bytes: 5000000
  # extraction_seconds: 10
  # workers: 2
  # worker_memory_mb: 400
  # allow_networks: []          # private networks that links may point to, like 10.1.0.0/16

corpus:
  # window_days: 30
  # max_documents: 50000

# Only for communities with `method: model`.
model:
  url:                  # an OpenAI-style server, like http://localhost:11434/v1
  name:
  key:                  # TLDRBOT_MODEL__KEY
  # timeout_seconds: 60
  # context_tokens: 4096
  # max_requests_per_day: 2000

web:
  # listen: "127.0.0.1:8080"    # or: off. Other machines need TLDRBOT_WEB__TOKEN to be set
  # allowed_hosts: []           # other names that the page is reached by

summons:
  # per_user_per_hour: 5
  # per_thread: 3

# Any of the moderators' keys, for communities that do not set it themselves.
defaults:
  # sentences: 3

# Limits that moderators cannot pass, such as `max_comments_per_hour: 30` or `nsfw: false`.
ceilings:
  # deny_domains: []
