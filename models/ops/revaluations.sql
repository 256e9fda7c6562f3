-- By how much corrected and late rates have changed what was loaded. For stock, it is that of the last day corrected.
{{ config(incremental_strategy='append', tags=['publish'], meta={'runs_after': 'facts'}) }}

{% set rates, stock = ref('carried_rates'), ref('inventory_revalued') %}

with corrected as (
    select
        currency,
        min(day_dt) as first_dt,
        max(day_dt) as last_dt
    from {{ rates }}
    where is_corrected
    group by currency
),

differences as (
    select
        '' as interface,
        '' as measure,
        '' as currency,
        0 as difference
    where false
    {% for subject in received(subjects(['transactions'])) if corrected_rates() and stored(fact_of(subject) or '') %}
        {% set amounts = declared(subject).amounts %}
        {% for measure in amounts if measure in (amounts[0], 'ret_amt') %}
            union all
            -- Of tonight's rows, only a reversal can have another value than its rate gives.
            select
                '{{ subject | upper }}' as interface,
                '{{ measure }}' as measure,
                rates.currency,
                sum(fact.{{ measure }} - {{ converted('fact.' ~ measure ~ '_lcl') }}) as difference
            from {{ tonights(stored(fact_of(subject))) }} as fact
            inner join {{ rates }} as rates on fact.doc_curr_code = rates.currency and fact.day_dt = rates.day_dt
            where fact.reversal_flg = 'Y'
            group by rates.currency
        {% endfor %}
    {% endfor %}
    {% for measure in ['inv_soh_cost_amt', 'inv_soh_rtl_amt'] if corrected_rates() and received(['inventory']) %}
        union all
        select
            'INVENTORY' as interface,
            '{{ measure }}' as measure,
            rates.currency,
            sum(stock.{{ measure }} - cast(stock.{{ measure }}_lcl * rates.old_rate as decimal(18, 4))) as difference
        from {{ stock }} as stock
        inner join corrected
            on stock.doc_curr_code = corrected.currency and corrected.last_dt between stock.from_dt and stock.to_dt
        inner join {{ rates }} as rates on corrected.currency = rates.currency and corrected.last_dt = rates.day_dt
        group by rates.currency
    {% endfor %}
)

select
    {{ tonight().date }} as business_dt,
    cast(differences.interface as varchar) as interface,
    corrected.currency,
    corrected.first_dt,
    corrected.last_dt,
    cast(differences.measure as varchar) as measure,
    cast(differences.difference as decimal(38, 4)) as difference
from differences
inner join corrected on differences.currency = corrected.currency
where differences.difference <> 0
