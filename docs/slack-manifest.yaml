display_information:
  name: Tieback
  description: Ties field work back to the master schedule
  background_color: "#1f3a4d"
features:
  app_home:
    home_tab_enabled: false
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  bot_user:
    display_name: Tieback
    always_online: true
  slash_commands:
    - command: /tieback
      description: Ask Tieback
      usage_hint: help | find WORDS | links | undo
      should_escape: true
oauth_config:
  scopes:
    bot:
      - chat:write        # answer
      - commands          # /tieback
      - files:read        # schedules and look-aheads that people send
      - files:write       # exports and reports
      - im:write          # start a private chat, for invitations and exports
      - users:read        # names and languages
      - im:history        # hear direct messages
      - mpim:history      # hear mentions and replies in group messages,
      - channels:history  # public channels
      - groups:history    # and private channels that it was invited to
settings:
  event_subscriptions:
    bot_events:
      - message.im
      - message.mpim
      - message.channels
      - message.groups
  interactivity:
    is_enabled: true
  org_deploy_enabled: false
  socket_mode_enabled: true
  token_rotation_enabled: false
