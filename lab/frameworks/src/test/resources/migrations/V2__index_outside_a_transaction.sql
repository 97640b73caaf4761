create index concurrently by_setting on settings (setting);
