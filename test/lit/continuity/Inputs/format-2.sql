-- A store of format 2 that has the hash of its source instead of the text.
-- Every later version must open it. Do not edit.
PRAGMA application_id=1179210309;
PRAGMA user_version=2;
BEGIN TRANSACTION;
CREATE TABLE controls(
  workload TEXT, plain INT, shard TEXT, outcome TEXT, reason TEXT,
  profiled INT, undecided INT, UNIQUE(workload, plain, shard));
CREATE TABLE edits(fault TEXT, start INT, stop INT, replacement TEXT,
  UNIQUE(fault, start, stop, replacement));
CREATE TABLE facts(name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
INSERT INTO "facts" VALUES('campaign','87e6c2f4e2fe');
INSERT INTO "facts" VALUES('notes','');
INSERT INTO "facts" VALUES('planned','3');
INSERT INTO "facts" VALUES('population','0');
INSERT INTO "facts" VALUES('request','87e6c2f4e2fe');
INSERT INTO "facts" VALUES('root','/person');
INSERT INTO "facts" VALUES('shard','');
INSERT INTO "facts" VALUES('skipped','0');
INSERT INTO "facts" VALUES('source Person.cpp','18f8c729f3c2');
INSERT INTO "facts" VALUES('state','e88f06d6faf7e760');
INSERT INTO "facts" VALUES('state of birthdays','87dade262427a5fe');
INSERT INTO "facts" VALUES('state of birthdays birthdays','ad4d8daa128f0c3c');
CREATE TABLE plan(
  id TEXT, fault TEXT, workload TEXT, kind TEXT, model TEXT, file TEXT,
  function TEXT, line INT, col INT, end_line INT, end_col INT, change TEXT,
  old TEXT, new TEXT, hit INT, patch TEXT);
INSERT INTO "plan" VALUES('1fd5aab2f632','1fd5aab2f632','birthdays','return','bit-flip','Person.cpp','Person::BirthdayComes',15,13,15,13,'return Person::BirthdayComes: bit-flip bit 3, at hit 2','','',2,'');
INSERT INTO "plan" VALUES('3e6aaedac86b','3e6aaedac86b','birthdays','return','set','Person.cpp','Person::BirthdayComes',15,13,15,13,'return Person::BirthdayComes: set value 0, at hit 4','','',4,'');
INSERT INTO "plan" VALUES('1b3ec11adf62','1b3ec11adf62','birthdays','attribute','add','Person.cpp','Person::age',11,7,11,7,'attribute Person::age: add value 1, every 2 hits','','',0,'');
CREATE TABLE verdicts(
  fault TEXT, workload TEXT, outcome TEXT, caught_by TEXT, reason TEXT,
  hits INT, injections INT, injected TEXT, seconds REAL, test TEXT, ran_all INT,
  output TEXT, profiled INT, undecided INT, recovery REAL, curves TEXT,
  UNIQUE(fault, workload));
INSERT INTO "verdicts" VALUES('1b3ec11adf62','birthdays','wrong-output','','the output differs',6,3,'hit 2: 21 -> 22
hit 4: 22 -> 23
hit 6: 23 -> 24
',0.000366,'birthdays',0,'line 1
- age 21
+ age 22
line 2
- age 22
+ age 23
line 3
- age 23
+ age 24
',0,0,-1,'');
INSERT INTO "verdicts" VALUES('1fd5aab2f632','birthdays','wrong-output','','the output differs',3,1,'hit 2: 22 -> 30
',0.00042934,'birthdays',0,'line 2
- age 22
+ age 30
',0,0,-1,'');
INSERT INTO "verdicts" VALUES('3e6aaedac86b','birthdays','not-reached','','the trigger never fired',3,0,'',0.000254,'',0,'',0,0,-1,'');
CREATE TABLE sources(file TEXT PRIMARY KEY, text TEXT);
COMMIT;
