-- A club by mail, around the running games that are there already. MEMBERS and GAMES are filled in.
-- Ids are as long as real ones, and in no order. Member 1 plays every hundredth game.
CREATE TEMP TABLE people AS
WITH RECURSIVE counted (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < MEMBERS)
SELECT n, 1000000000000000000 + (n * 2654435761 % 4294967296) * 1000003 AS id FROM counted;
CREATE INDEX temp.people_by_number ON people (n);
INSERT INTO members (id, zone, name, name_key) SELECT id, '', 'Member ' || n, 'member' || n FROM people;
INSERT INTO accounts SELECT 'mail', 'member' || n || '@game.test', id FROM people;
INSERT INTO memberships (scope, member) SELECT '', id FROM people;

CREATE TEMP TABLE finished AS
WITH RECURSIVE counted (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < GAMES)
SELECT n, printf('z%05x', n * 40503 % 1048576) AS game, 1700000000000 + n * 60000 AS at,
    CASE WHEN n % 100 = 0 THEN 1 ELSE 2 + n * 7919 % (MEMBERS / 2 - 1) END AS one,
    MEMBERS / 2 + 1 + n * n * 31 % 10007 % (MEMBERS / 2) AS other,
    n * n % 7 % 3 AS points
FROM counted;
INSERT INTO games (id, title, scenario, scope, state, turn, secrets, snapshot, conduct, wake_at, updated_at)
SELECT game, title, scenario, '', 'ended', turn, secrets, snapshot, conduct, 9223372036854775807, at
FROM finished, (SELECT * FROM games WHERE id = '000000');
INSERT INTO seats (game, side, channel, address, awaited, details, member)
SELECT game, 'austrian', 'mail', 'member' || one || '@game.test', 0, '{}', id FROM finished JOIN people ON people.n = one
UNION ALL
SELECT game, 'italian', 'mail', 'member' || other || '@game.test', 0, '{}', id FROM finished JOIN people ON people.n = other;
INSERT INTO results
SELECT game, '', at, a.id, b.id, 'austrian', 'italian', points, 2 - points, 1, 1
FROM finished JOIN people AS a ON a.n = one JOIN people AS b ON b.n = other;
INSERT INTO late_turns SELECT game, 1, id FROM finished JOIN people ON people.n = one WHERE finished.n % 4 = 0;

-- Copies of the one offer, and a late player in every tenth running game.
INSERT INTO offers SELECT 1000000 + n, scope, people.id, details, made_at - n, 0
FROM people, (SELECT * FROM offers LIMIT 1) WHERE n % 20 = 0;
UPDATE games SET conduct = json_set(conduct, '$.clock.timer.allowed', 'PT0S', '$.clock.timer.next', 'expired')
WHERE state = 'playing' AND id LIKE '%0';
