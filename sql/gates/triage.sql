-- One row is a recurring cluster, and whether the triage table or a decision accounts for it.
select
    t.process_id is not null as is_listed,
    m.process_id is null as is_dropped
from clusters as k
left join process_members as m on k.person = m.person and k.cluster_no = m.cluster_no
left join triage as t on m.person = t.person and m.process_id = t.process_id
where k.tier <> 'excluded'
