{#
    Under --empty and --sample a model sees only some of its input, so it must store nothing. Its SQL still runs, into
    an empty table in the stage, and the models and tests after it read that.
#}
{% macro sampling() %}
    {{ return(invocation_args_dict.get('empty') or invocation_args_dict.get('sample')) }}
{% endmacro %}

{% macro write_dry_run(sql) %}
    {% set stand_in = api.Relation.create(generate_database_name('stage'), generate_schema_name('si'), 'empty_' ~ this.identifier) %}
    {% do write_empty(stand_in, with_stand_ins(sql)) %}
    {% do command_cache().setdefault('stand_ins', {}).update({model.relation_name: stand_in | string}) %}
{% endmacro %}

{# A table with the model's columns and no rows. #}
{% macro write_empty(relation, sql) %}
    {% set stamp = {'table': '', 'view': '', 'export': '0 as run_id, '}.get(config.get('incremental_strategy'), '0 as batch_id, ') %}
    {% call statement('main', auto_begin=false) %}
        create or replace table {{ relation }} as select {{ stamp }}* from (
            {{ sql }}
        ) as model_rows limit 0
    {% endcall %}
{% endmacro %}

{% macro with_stand_ins(sql) %}
    {% set replaced = namespace(sql=sql) %}
    {% for relation, stand_in in command_cache().get('stand_ins', {}).copy().items() %}
        {% set replaced.sql = replaced.sql.replace(relation, stand_in) %}
    {% endfor %}
    {{ return(replaced.sql) }}
{% endmacro %}

{# dbt's own macro. A test can prove nothing about rows here, but its SQL runs too. #}
{% macro get_test_sql(main_sql, fail_calc, warn_if, error_if, limit) %}
    {% set sql = 'select * from (\n' ~ with_stand_ins(main_sql) ~ '\n) as test_rows where false' if sampling() else main_sql %}
    {{ return(dbt.get_test_sql(sql, fail_calc, warn_if, error_if, limit)) }}
{% endmacro %}
