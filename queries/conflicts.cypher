// Facts that contradict
// "overlaps": two stated periods overlap, and both stand. "lost": a rival with the same start was said later.
// A fact that lost has no edge, so this reads the facts' own nodes, whose times are microseconds since 1970.
WITH 'default' AS namespace
MATCH (fact:DerivedFact {namespace: namespace}) WHERE fact.conflict IN ['lost', 'overlaps']
RETURN fact.subject_name AS subject, fact.relation_name AS relation, fact.object_name AS object,
       fact.conflict AS conflict,
       CASE WHEN fact.start IS NOT NULL THEN datetime({epochMillis: fact.start / 1000}) END AS valid_from,
       CASE WHEN fact.stop IS NOT NULL THEN datetime({epochMillis: fact.stop / 1000}) END AS valid_to,
       fact.id AS id
ORDER BY subject, relation, valid_from
