// The evidence for facts
// The sentences that started, confirmed and ended each fact about an entity.
// A fact's own node lists the claims behind its edge.
WITH 'default' AS namespace, 'Mara' AS name
MATCH (named:Entity|Alias {namespace: namespace}) WHERE toLower(named.name) = toLower(name)
MATCH (named)-[:ALIAS_OF*0..1]->(entity:Entity)
MATCH (entity)-[r WHERE r.kind IN ['state', 'event']]-(:Entity)
WITH DISTINCT r
MATCH (fact:DerivedFact {gm_ns: r.gm_ns, id: r.id})
UNWIND fact.claims + fact.ended_by AS claim_id
MATCH (episode:Episode)-[:CLAIMS]->(claim:Claim {gm_ns: r.gm_ns, id: claim_id})
RETURN DISTINCT startNode(r).name AS subject, r.relation AS relation, endNode(r).name AS object,
       CASE WHEN claim_id = fact.started_by THEN 'started'
            WHEN claim_id IN fact.ended_by THEN 'ended'
            ELSE 'confirmed' END AS effect,
       claim.sentence AS sentence, episode.speaker AS speaker, claim.at AS at, r.id AS id
ORDER BY subject, relation, object, id, at
