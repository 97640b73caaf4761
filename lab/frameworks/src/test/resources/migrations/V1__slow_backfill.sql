create table settings (name text primary key, setting text);
insert into settings select 'statement_timeout', current_setting('statement_timeout') from pg_sleep(3.5);
