{# The write and its ledger entry are one transaction. #}
{% macro duckdb__write_and_record(statements, rows, scratch, upkeep) %}
    {% call statement('main', auto_begin=false) %}
        {# A transaction writes to one database. A scratch table is only ever replaced, so it needs none. #}
        {% if not scratch %}begin;{% endif %}
        {% for text in statements %}
            {{ text }};
        {% endfor %}
        {# The time stands still in a transaction, but a new uuid carries the clock. #}
        {% set started = modules.datetime.datetime.now().timestamp() %}
        {% set now = 'uuid_extract_timestamp(uuidv7())' %}
        {{ into_ledger([ledger_entry(this.identifier, 'done', rows, 'epoch(' ~ now ~ ') - ' ~ started, now, upkeep)]) }};
        {% if not scratch %}commit;{% endif %}
    {% endcall %}
{% endmacro %}

{% macro duckdb__record_job(entry) %}{% do run_query(into_ledger([entry])) %}{% endmacro %}

{% macro duckdb__table_layout() %}{% endmacro %}

{# The view names no database, so it works under whatever name a reader attaches the file. #}
{% macro duckdb__write_view(relation, sql) -%}
    create or replace view {{ relation }} as
    {{ sql | replace(adapter.quote(target.database) ~ '.', '') }}
{% endmacro %}

{% macro duckdb__column_types(sql) %}
    {% set types = {} %}
    {% for column in adapter.get_column_schema_from_query(sql) %}
        {% do types.update({column.name: column.dtype}) %}
    {% endfor %}
    {{ return(types) }}
{% endmacro %}

{% macro duckdb__stored_columns(relation) %}{{ return(column_types('select * from ' ~ relation)) }}{% endmacro %}

{% macro duckdb__add_column(relation, name, type, is_measure) %}
    {{ return(['alter table ' ~ relation ~ ' add column "' ~ name ~ '" ' ~ type ~ (' default 0' if is_measure else '')]) }}
{% endmacro %}

{#
    A merge as a delete and an insert. An update makes DuckDB rewrite every column segment that it touches,
    and a night's late rows touch all of several weeks.
#}
{% macro duckdb__add_by_key(relation, rows, key, sums) %}
    {% set totals %}
        create temporary table new_totals as
        select old.rowid as old_row, new.batch_id, {{ each('new.#', key) }}, {{ each('new.# + coalesce(old.#, 0) as #', sums) }}
        from {{ relation }} as old
        right join ({{ rows }}) as new on {{ same_key(key) }}
    {% endset %}
    {{ return([
        totals,
        'delete from ' ~ relation ~ ' where rowid in (select old_row from new_totals)',
        'insert into ' ~ relation ~ ' by name select * exclude (old_row) from new_totals',
        'drop table new_totals',
    ]) }}
{% endmacro %}

{% macro duckdb__delete_by_key(relation, rows, key, condition) -%}
    delete from {{ relation }} as old
    where exists (select 1 from {{ rows }} as new where {{ same_key(key) }}) and {{ condition }}
{%- endmacro %}

{% macro duckdb__run_ids(query) %}{{ query }}{% endmacro %}
