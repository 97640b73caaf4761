create table note (id bigserial primary key, text varchar(255) not null);
insert into note (text) values ('Hello');
