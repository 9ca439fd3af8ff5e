openapi: 3.1.0
info:
  title: saltern
  version: 0.1.0
  description: >-
    Renders SaltStack formulas without Salt: exact results, fast, and explained.


    To edit a template and see it rendered, open the [workbench](../).


    To learn the API, begin with `POST /render` below: open it, choose an
    example and press **Execute**. The examples are written for the bundled
    `examples/`, which a server with no roots serves. If the server has tokens,
    press **Authorize** first. Most examples read the mounted pillar, which
    needs the scopes `render` and `pillar`.


    To paste a template of several lines, choose the body type
    `application/yaml` and write it under `source: |`. This page reformats JSON
    replies, so that `1.0` shows as `1`: choose the reply type
    `application/yaml` to see exact values, and text as lines.
components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: Needed only if the server has tokens. A render that reads the
        mounted pillar also needs the scope `pillar`.
  schemas:
    Place:
      type: object
      properties:
        file:
          type: string
          description: Relative to the roots.
        line:
          type: integer
          description: The template's own line.
        root:
          type: string
          enum:
            - pillar
            - states
          description: Whether `file` is in the pillar or in the states.
    Warning:
      type: object
      required:
        - code
        - detail
      properties:
        code:
          type: string
          description: A stable name.
        detail:
          type: string
          description: What is wrong, and what to do.
        detail_by_key:
          type: string
          description: "`detail` with `<pillar KEY>` in place of each `***` whose key is
            known."
        gist:
          type: string
          description: "`detail` without its suggestions and cited lines, if it has any.
            Compare it between two revisions."
        suggestions:
          type: array
          items:
            type: string
          description: Names close to the missing one.
        source:
          type: string
          description: "With `missing_source`: the source's URL."
        module:
          type: string
          description: "With a state or function that only another release of Salt has:
            its module."
        function:
          type: string
          description: "With `unanswered`: the function that was called."
        sls:
          type: string
          description: The name of an SLS that is missing.
        template:
          type: string
          description: "With `template_not_found`: its name."
        lookup:
          type: string
          description: "With `undefined`: the lookup that found nothing, such as
            `pillar.mysql`."
        pillar_key:
          type: string
          description: "With `missing_source`: the key that `contents_pillar` names."
        callee:
          type: string
          description: "With `unknown_state` and `unknown_function`: its name, as
            `module.function`."
        file:
          type: string
          description: Relative to the roots.
        line:
          type: integer
          description: The template's own line.
        root:
          type: string
          enum:
            - pillar
            - states
          description: Whether `file` is in the pillar or in the states.
        column:
          type: integer
          description: Where the span starts. It counts UTF-16 units from 1, and leaves
            out a byte order mark.
        end_line:
          type: integer
          description: The line where the span ends.
        end_column:
          type: integer
          description: The column just after the span.
    Log:
      type: object
      required:
        - level
        - message
      properties:
        level:
          type: string
          description: Such as `warning`.
        message:
          type: string
          description: As the template gave it.
        file:
          type: string
          description: Relative to the roots.
        line:
          type: integer
          description: The template's own line.
        root:
          type: string
          enum:
            - pillar
            - states
          description: Whether `file` is in the pillar or in the states.
    RenderReply:
      type: object
      required:
        - warnings
        - logs
        - revision
      properties:
        data:
          description: What the last renderer gave. A file template has none.
        text:
          type: string
          description: The template engine's output.
        lines:
          type: array
          items:
            $ref: "#/components/schemas/Place"
          description: "With `explain`: the place that wrote each line of `text`. Liquid
            gives none."
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: What deserves a look.
        logs:
          type: array
          items:
            $ref: "#/components/schemas/Log"
          description: The templates' `salt.log.*` calls.
        revision:
          type: string
          description: Names the content of the roots. Send it back to render from the
            same files.
    Answer:
      type: object
      required:
        - fun
        - result
      properties:
        fun:
          type: string
          minLength: 1
          maxLength: 4096
          description: "`module.function`, or `filter.NAME` for a filter that needs the
            host."
        result:
          description: What the call returns.
        args:
          type: array
          items: {}
          description: "Absent: the answer serves every call of the function."
        kwargs:
          type: object
          additionalProperties: true
          description: The call's keyword arguments.
      additionalProperties: false
    Profile:
      type: string
      enum:
        - default
        - salt-3008
        - salt-3007
        - salt-3006
        - salt-3004
        - salt-3000
        - minion
      description: The release of Salt to render as. `minion` goes by the grain
        `saltversion`.
    Failure:
      type: object
      required:
        - code
        - detail
      properties:
        code:
          type: string
          description: A stable name.
        detail:
          type: string
          description: What is wrong, and what to do.
        detail_by_key:
          type: string
          description: "`detail` with `<pillar KEY>` in place of each `***` whose key is
            known."
        gist:
          type: string
          description: "`detail` without its suggestions and cited lines, if it has any.
            Compare it between two revisions."
        suggestions:
          type: array
          items:
            type: string
          description: Names close to the missing one.
        source:
          type: string
          description: "With `missing_source`: the source's URL."
        module:
          type: string
          description: "With a state or function that only another release of Salt has:
            its module."
        function:
          type: string
          description: "With `unanswered`: the function that was called."
        sls:
          type: string
          description: The name of an SLS that is missing.
        template:
          type: string
          description: "With `template_not_found`: its name."
        lookup:
          type: string
          description: "With `undefined`: the lookup that found nothing, such as
            `pillar.mysql`."
        pillar_key:
          type: string
          description: "With `missing_source`: the key that `contents_pillar` names."
        callee:
          type: string
          description: "With `unknown_state` and `unknown_function`: its name, as
            `module.function`."
        file:
          type: string
          description: Relative to the roots.
        line:
          type: integer
          description: The template's own line.
        root:
          type: string
          enum:
            - pillar
            - states
          description: Whether `file` is in the pillar or in the states.
        column:
          type: integer
          description: Where the span starts. It counts UTF-16 units from 1, and leaves
            out a byte order mark.
        end_line:
          type: integer
          description: The line where the span ends.
        end_column:
          type: integer
          description: The column just after the span.
        excerpt:
          type: string
          description: The template around that line.
        chain:
          type: array
          items:
            $ref: "#/components/schemas/Place"
          description: The imports that led there.
    Call:
      type: object
      required:
        - fun
        - args
        - kwargs
      properties:
        fun:
          type: string
        args:
          type: array
          items: {}
        kwargs:
          type: object
          additionalProperties: true
          description: Keyword arguments.
      description: A call that only the minion can make. A filter that needs the host
        is `filter.NAME`.
    Problem:
      type: object
      required:
        - status
        - title
        - code
        - detail
      properties:
        status:
          type: integer
        title:
          type: string
          description: The kind of failure, in words.
        code:
          type: string
          description: A stable name.
        detail:
          type: string
          description: What is wrong, and what to do.
        detail_by_key:
          type: string
          description: "`detail` with `<pillar KEY>` in place of each `***` whose key is
            known."
        gist:
          type: string
          description: "`detail` without its suggestions and cited lines, if it has any.
            Compare it between two revisions."
        suggestions:
          type: array
          items:
            type: string
          description: Names close to the missing one.
        source:
          type: string
          description: "With `missing_source`: the source's URL."
        module:
          type: string
          description: "With a state or function that only another release of Salt has:
            its module."
        function:
          type: string
          description: "With `unanswered`: the function that was called."
        sls:
          type: string
          description: The name of an SLS that is missing.
        template:
          type: string
          description: "With `template_not_found`: its name."
        lookup:
          type: string
          description: "With `undefined`: the lookup that found nothing, such as
            `pillar.mysql`."
        pillar_key:
          type: string
          description: "With `missing_source`: the key that `contents_pillar` names."
        callee:
          type: string
          description: "With `unknown_state` and `unknown_function`: its name, as
            `module.function`."
        file:
          type: string
          description: Relative to the roots.
        line:
          type: integer
          description: The template's own line.
        root:
          type: string
          enum:
            - pillar
            - states
          description: Whether `file` is in the pillar or in the states.
        column:
          type: integer
          description: Where the span starts. It counts UTF-16 units from 1, and leaves
            out a byte order mark.
        end_line:
          type: integer
          description: The line where the span ends.
        end_column:
          type: integer
          description: The column just after the span.
        excerpt:
          type: string
          description: The template around that line.
        chain:
          type: array
          items:
            $ref: "#/components/schemas/Place"
          description: The imports that led there.
        errors:
          type: array
          items:
            $ref: "#/components/schemas/Failure"
          description: Every failure, where there are several.
        needs:
          type: array
          items:
            $ref: "#/components/schemas/Call"
          description: "With `needs_answer`: the calls to run and send back in `answers`."
      description: An RFC 9457 problem.
      examples:
        - status: 422
          title: Unprocessable Entity
          code: undefined
          detail: This is only a sample. A real failure says here what is wrong.
          file: sample/not-your-file.sls
          line: 3
    Origin:
      type: object
      required:
        - source
      properties:
        source:
          type: string
          enum:
            - file
            - pillar
            - grains
            - opts
        file:
          type: string
          description: Relative to the roots.
        line:
          type: integer
          description: The template's own line.
        root:
          type: string
          enum:
            - pillar
            - states
          description: Whether `file` is in the pillar or in the states.
        key:
          type: string
          description: The colon path in the pillar, the grains or the opts.
        overrode:
          type: array
          items:
            $ref: "#/components/schemas/Origin"
          description: What it replaced, the latest first.
    MapReply:
      type: object
      required:
        - data
        - warnings
        - logs
        - revision
      properties:
        data:
          description: The value, or all exported values by name.
        origins:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/Origin"
          description: "With `explain`: what set each key, by its colon path."
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: What deserves a look.
        logs:
          type: array
          items:
            $ref: "#/components/schemas/Log"
          description: The templates' `salt.log.*` calls.
        revision:
          type: string
          description: Names the content of the roots. Send it back to render from the
            same files.
    ContextReply:
      type: object
      required:
        - data
        - imports
        - reads
        - warnings
        - logs
        - revision
      properties:
        data:
          type: object
          additionalProperties: true
          description: The file's variables.
        not_in_salt:
          type: array
          items:
            type: string
          description: Those of its variables that stock Salt lacks, and the `default`
            profile adds.
        imports:
          type: array
          items:
            type: object
            required:
              - file
              - via
              - with_context
              - variables
            properties:
              file:
                type: string
              via:
                type: string
                description: The tag's name.
              with_context:
                type: boolean
              from:
                $ref: "#/components/schemas/Place"
              variables:
                type: object
                additionalProperties: true
                description: Its path variables.
              not_in_salt:
                type: array
                items:
                  type: string
                description: Those of its variables that stock Salt lacks, and the `default`
                  profile adds.
              inherited:
                type: array
                items:
                  type: string
                description: The names of the importer's other variables that it sees.
          description: Every import and include, in order.
        reads:
          type: object
          required:
            - grains
            - pillar
            - opts
            - functions
          properties:
            grains:
              type: array
              items:
                type: string
            pillar:
              type: array
              items:
                type: string
            opts:
              type: array
              items:
                type: string
            functions:
              type: array
              items:
                type: string
          description: The keys and the functions that were used.
        differences:
          type: array
          items:
            type: object
            required:
              - file
              - variable
              - values
            properties:
              file:
                type: string
              from:
                $ref: "#/components/schemas/Place"
              variable:
                type: string
              values:
                type: object
                properties:
                  default: {}
                  salt-3008: {}
                  salt-3007: {}
                  salt-3006: {}
                  salt-3004: {}
                  salt-3000: {}
                  minion: {}
                description: Null where a profile lacks the variable.
          description: "With `compare`: what the profiles disagree on."
        failures:
          type: object
          properties:
            default:
              $ref: "#/components/schemas/Problem"
            salt-3008:
              $ref: "#/components/schemas/Problem"
            salt-3007:
              $ref: "#/components/schemas/Problem"
            salt-3006:
              $ref: "#/components/schemas/Problem"
            salt-3004:
              $ref: "#/components/schemas/Problem"
            salt-3000:
              $ref: "#/components/schemas/Problem"
            minion:
              $ref: "#/components/schemas/Problem"
          description: "With `compare`: the profiles under which the render fails."
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: What deserves a look.
        logs:
          type: array
          items:
            $ref: "#/components/schemas/Log"
          description: The templates' `salt.log.*` calls.
        revision:
          type: string
          description: Names the content of the roots. Send it back to render from the
            same files.
    HighData:
      type: object
      additionalProperties: true
    LowChunk:
      type: object
      required:
        - state
        - fun
        - name
        - __id__
      properties:
        state:
          type: string
        fun:
          type: string
        name: {}
        __id__:
          type: string
        __sls__:
          type: string
      additionalProperties: true
    StatesReply:
      type: object
      required:
        - data
        - warnings
        - logs
        - revision
      properties:
        data:
          anyOf:
            - $ref: "#/components/schemas/HighData"
            - type: array
              items:
                $ref: "#/components/schemas/LowChunk"
          description: High data by ID, or the list of low chunks.
        top:
          type: object
          additionalProperties:
            type: array
            items:
              type: string
          description: SLS names by saltenv, as `state.show_top` gives them.
        rendered:
          type: array
          items:
            type: string
          description: "`saltenv:sls` of each file that was rendered, in order, also of
            one that gave no state."
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: What deserves a look.
        logs:
          type: array
          items:
            $ref: "#/components/schemas/Log"
          description: The templates' `salt.log.*` calls.
        revision:
          type: string
          description: Names the content of the roots. Send it back to render from the
            same files.
    TopReply:
      type: object
      required:
        - data
        - warnings
        - logs
        - revision
      properties:
        data:
          type: object
          additionalProperties:
            type: array
            items:
              type: string
          description: SLS names by saltenv, as `state.show_top` gives them.
        origins:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/Origin"
          description: "With `explain`: what set each key, by its colon path."
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: What deserves a look.
        logs:
          type: array
          items:
            $ref: "#/components/schemas/Log"
          description: The templates' `salt.log.*` calls.
        revision:
          type: string
          description: Names the content of the roots. Send it back to render from the
            same files.
    PillarReply:
      type: object
      required:
        - data
        - warnings
        - logs
        - revision
      properties:
        data:
          type: object
          additionalProperties: true
          description: As `pillar.items` gives it.
        origins:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/Origin"
          description: "With `explain`: what set each key, by its colon path."
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: What deserves a look.
        logs:
          type: array
          items:
            $ref: "#/components/schemas/Log"
          description: The templates' `salt.log.*` calls.
        revision:
          type: string
          description: Names the content of the roots. Send it back to render from the
            same files.
    Fix:
      type: object
      required:
        - line
        - column
        - end_line
        - end_column
        - replacement
        - sure
      properties:
        line:
          type: integer
        column:
          type: integer
        end_line:
          type: integer
        end_column:
          type: integer
        replacement:
          type: string
          description: The text that takes the place of that span.
        sure:
          type: boolean
          description: Whether it can be applied unseen, as `check --fix` does. Otherwise
            it is a suggestion.
      description: An edit of the finding's file. Its span counts as the finding's does.
    Finding:
      type: object
      required:
        - code
        - detail
        - severity
      properties:
        code:
          type: string
          description: A stable name.
        detail:
          type: string
          description: What is wrong, and what to do.
        detail_by_key:
          type: string
          description: "`detail` with `<pillar KEY>` in place of each `***` whose key is
            known."
        gist:
          type: string
          description: "`detail` without its suggestions and cited lines, if it has any.
            Compare it between two revisions."
        suggestions:
          type: array
          items:
            type: string
          description: Names close to the missing one.
        source:
          type: string
          description: "With `missing_source`: the source's URL."
        module:
          type: string
          description: "With a state or function that only another release of Salt has:
            its module."
        function:
          type: string
          description: "With `unanswered`: the function that was called."
        sls:
          type: string
          description: The name of an SLS that is missing.
        template:
          type: string
          description: "With `template_not_found`: its name."
        lookup:
          type: string
          description: "With `undefined`: the lookup that found nothing, such as
            `pillar.mysql`."
        pillar_key:
          type: string
          description: "With `missing_source`: the key that `contents_pillar` names."
        callee:
          type: string
          description: "With `unknown_state` and `unknown_function`: its name, as
            `module.function`."
        file:
          type: string
          description: Relative to the roots.
        line:
          type: integer
          description: The template's own line.
        root:
          type: string
          enum:
            - pillar
            - states
          description: Whether `file` is in the pillar or in the states.
        column:
          type: integer
          description: Where the span starts. It counts UTF-16 units from 1, and leaves
            out a byte order mark.
        end_line:
          type: integer
          description: The line where the span ends.
        end_column:
          type: integer
          description: The column just after the span.
        severity:
          type: string
          enum:
            - error
            - warning
        saltenv:
          type: string
          description: That of the file. It may be left out for `base`, or the one that
            was asked for.
        fix:
          $ref: "#/components/schemas/Fix"
    Coverage:
      type: object
      required:
        - states
        - checked
        - in_part
        - skipped
        - unanswered
      properties:
        states:
          type: integer
          description: How many states were checked.
        checked:
          type: array
          items:
            type: object
            required:
              - file
              - root
            properties:
              file:
                type: string
                description: Relative to the roots.
              root:
                type: string
                enum:
                  - pillar
                  - states
                description: Whether `file` is in the pillar or in the states.
          description: The SLS files, pillar files and managed templates that rendered
            with no unknown value. `/project/check` tells which of their lines
            ran.
        in_part:
          type: array
          items:
            type: object
            required:
              - file
              - root
            properties:
              file:
                type: string
                description: Relative to the roots.
              root:
                type: string
                enum:
                  - pillar
                  - states
                description: Whether `file` is in the pillar or in the states.
          description: Those that depend on a call with no answer.
        skipped:
          type: array
          items:
            type: object
            required:
              - file
              - root
              - reason
            properties:
              file:
                type: string
                description: Relative to the roots.
              root:
                type: string
                enum:
                  - pillar
                  - states
                description: Whether `file` is in the pillar or in the states.
              reason:
                type: string
          description: Those that were not seen.
        unanswered:
          type: array
          items:
            type: string
          description: The functions that were called and had no answer.
      description: How much was seen.
    CheckReply:
      type: object
      required:
        - data
        - coverage
        - warnings
        - logs
        - revision
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/Finding"
          description: The findings.
        coverage:
          $ref: "#/components/schemas/Coverage"
        needs:
          type: array
          items:
            type: object
            additionalProperties: true
          description: "With `show_needs`: the calls that had no answer, as in a
            `needs_answer` problem."
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: What deserves a look.
        logs:
          type: array
          items:
            $ref: "#/components/schemas/Log"
          description: The templates' `salt.log.*` calls.
        revision:
          type: string
          description: Names the content of the roots. Send it back to render from the
            same files.
    GraphNode:
      type: object
      required:
        - id
        - kind
        - label
      properties:
        id:
          type: string
          description: Names the node within this reply.
        kind:
          type: string
          enum:
            - sls
            - file
            - state
            - missing
          description: "`file` is an imported file. `missing` is named, but is not in the
            run."
        label:
          type: string
          description: The SLS's name, the file's path or the state's ID.
        group:
          type: string
          description: "For a state: the node of its SLS."
        function:
          type: string
          description: "For a state: such as `file.managed`."
        names:
          type: array
          items:
            type: string
          description: "For a state, if the request has `mask: none`: its `name`, or each
            of its `names`."
        failed:
          type: boolean
          description: "For an SLS: it did not render, so its states and includes are not
            in the graph. The warning at `failed_at` says why."
        failed_at:
          $ref: "#/components/schemas/Place"
        cycle:
          type: boolean
          description: It is part of a ring of states that wait for one another.
        file:
          type: string
          description: Relative to the roots.
        line:
          type: integer
          description: The template's own line.
        root:
          type: string
          enum:
            - pillar
            - states
          description: Whether `file` is in the pillar or in the states.
    GraphEdge:
      type: object
      required:
        - from
        - to
        - kind
      properties:
        from:
          type: string
          description: The node that depends on the other.
        to:
          type: string
        kind:
          type: string
          description: "`include`, `import`, or a requisite such as `watch`. A `watch_in`
            is its reverse `watch`."
        cycle:
          type: boolean
          description: It is part of a ring of states that wait for one another.
        file:
          type: string
          description: Relative to the roots.
        line:
          type: integer
          description: The template's own line.
        root:
          type: string
          enum:
            - pillar
            - states
          description: Whether `file` is in the pillar or in the states.
    Graph:
      type: object
      required:
        - nodes
        - edges
      properties:
        nodes:
          type: array
          items:
            $ref: "#/components/schemas/GraphNode"
          description: The states come in running order.
        edges:
          type: array
          items:
            $ref: "#/components/schemas/GraphEdge"
    GraphReply:
      type: object
      required:
        - data
        - warnings
        - logs
        - revision
      properties:
        data:
          $ref: "#/components/schemas/Graph"
        text:
          type: string
          description: With `format`.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: What deserves a look.
        logs:
          type: array
          items:
            $ref: "#/components/schemas/Log"
          description: The templates' `salt.log.*` calls.
        revision:
          type: string
          description: Names the content of the roots. Send it back to render from the
            same files.
    FleetFinding:
      type: object
      properties:
        code:
          type: string
          description: A stable name.
        detail:
          type: string
          description: What is wrong, and what to do.
        detail_by_key:
          type: string
          description: "`detail` with `<pillar KEY>` in place of each `***` whose key is
            known."
        gist:
          type: string
          description: "`detail` without its suggestions and cited lines, if it has any.
            Compare it between two revisions."
        suggestions:
          type: array
          items:
            type: string
          description: Names close to the missing one.
        source:
          type: string
          description: "With `missing_source`: the source's URL."
        module:
          type: string
          description: "With a state or function that only another release of Salt has:
            its module."
        function:
          type: string
          description: "With `unanswered`: the function that was called."
        sls:
          type: string
          description: The name of an SLS that is missing.
        template:
          type: string
          description: "With `template_not_found`: its name."
        lookup:
          type: string
          description: "With `undefined`: the lookup that found nothing, such as
            `pillar.mysql`."
        pillar_key:
          type: string
          description: "With `missing_source`: the key that `contents_pillar` names."
        callee:
          type: string
          description: "With `unknown_state` and `unknown_function`: its name, as
            `module.function`."
        file:
          type: string
          description: Relative to the roots.
        line:
          type: integer
          description: The template's own line.
        root:
          type: string
          enum:
            - pillar
            - states
          description: Whether `file` is in the pillar or in the states.
        column:
          type: integer
          description: Where the span starts. It counts UTF-16 units from 1, and leaves
            out a byte order mark.
        end_line:
          type: integer
          description: The line where the span ends.
        end_column:
          type: integer
          description: The column just after the span.
        severity:
          type: string
          enum:
            - error
            - warning
        saltenv:
          type: string
          description: That of the file. It may be left out for `base`, or the one that
            was asked for.
        fix:
          $ref: "#/components/schemas/Fix"
        excerpt:
          type: string
          description: A state file's lines around the finding.
        minions:
          type: array
          items:
            type: string
          description: Those that have it. None if it was found with no minion.
      required:
        - code
        - detail
        - severity
        - minions
    Cause:
      type: object
      required:
        - kind
        - subject
        - detail
        - remedy
        - findings
      properties:
        kind:
          type: string
          enum:
            - pillar
            - grain
            - root
            - files
            - module
            - line
        subject:
          type: string
          description: What they share, such as the key or the module. With `kind`, it
            identifies the cause.
        detail:
          type: string
          description: The cause, with a count.
        remedy:
          type: string
          description: What to do about it.
        findings:
          type: array
          items:
            type: integer
          description: Their places in `data`, from 0. All have the same severity.
      description: The likely cause of several findings.
    LineCounts:
      type: object
      required:
        - ran
        - read
        - not_seen
      properties:
        ran:
          type: integer
          description: Those that ran for a minion.
        read:
          type: integer
          description: Those that were checked with no minion.
        not_seen:
          type: integer
      description: How many lines were seen, and how. Blank lines are not counted.
    CoveredArm:
      type: object
      required:
        - kind
        - line
        - column
        - end_line
        - end_column
        - entered
      properties:
        kind:
          type: string
          enum:
            - file
            - if
            - else
            - loop
            - rest
            - macro
          description: "`rest` follows a `break` or `continue`."
        condition:
          type: string
          description: The test of an `if`, a loop's items or a macro's name. A pillar
            file's are left out.
        line:
          type: integer
        column:
          type: integer
        end_line:
          type: integer
        end_column:
          type: integer
        entered:
          type: boolean
          description: Whether any minion entered it.
      description: A part of a template that a render may or may not enter, with the
        span of its body.
    CoveredFile:
      type: object
      required:
        - file
        - root
        - lines
      properties:
        file:
          type: string
          description: Relative to the roots.
        root:
          type: string
          enum:
            - pillar
            - states
          description: Whether `file` is in the pillar or in the states.
        saltenv:
          type: string
          description: Given where an earlier saltenv has another file of that path.
        reason:
          type: string
          description: Why it has lines that were not seen.
        lines:
          $ref: "#/components/schemas/LineCounts"
        not_run:
          type: array
          items:
            type: array
            items:
              type: integer
            description: The first and the last line.
          description: The lines that ran for no minion.
        not_seen:
          type: array
          items:
            type: array
            items:
              type: integer
            description: The first and the last line.
          description: Those of them that were not even read.
        arms:
          type: array
          items:
            $ref: "#/components/schemas/CoveredArm"
          description: With `arms`, for a file in Jinja.
    ProjectCoverage:
      type: object
      required:
        - states
        - lines
        - checked
        - in_part
        - read
        - skipped
        - unanswered
      properties:
        states:
          type: integer
          description: How many states were checked for the minions.
        lines:
          $ref: "#/components/schemas/LineCounts"
        checked:
          type: array
          items:
            $ref: "#/components/schemas/CoveredFile"
          description: The files of which every line ran for a minion, with no unknown
            value.
        in_part:
          type: array
          items:
            $ref: "#/components/schemas/CoveredFile"
          description: The others of which some lines ran.
        read:
          type: array
          items:
            $ref: "#/components/schemas/CoveredFile"
          description: Those that were checked only with no minion.
        skipped:
          type: array
          items:
            $ref: "#/components/schemas/CoveredFile"
          description: Those that were not seen at all.
        unanswered:
          type: array
          items:
            type: string
          description: The functions that were called and had no answer.
    ProjectCheckReply:
      type: object
      required:
        - data
        - causes
        - warnings
        - summary
        - coverage
        - notes
        - revision
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/FleetFinding"
          description: Each finding once, by file and line.
        causes:
          type: array
          items:
            $ref: "#/components/schemas/Cause"
          description: No finding has more than one.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: What could not be seen.
        summary:
          type: object
          required:
            - minions
            - errors
            - warnings
          properties:
            minions:
              type: integer
            entry_points:
              type: integer
              description: How many SLS were checked each on its own.
            errors:
              type: integer
            warnings:
              type: integer
        coverage:
          $ref: "#/components/schemas/ProjectCoverage"
        notes:
          type: array
          items:
            type: string
          description: What was assumed, such as the minions and their platform.
        revision:
          type: string
          description: Names the content of the roots. Send it back to render from the
            same files.
    Reference:
      type: object
      required:
        - kind
        - file
        - root
        - line
        - column
        - end_line
        - end_column
        - minions
      properties:
        kind:
          type: string
          enum:
            - declaration
            - use
            - computed
            - possible
            - whole
          description: A `use` spells the name out. A `computed` one came to it in a run,
            and a `possible` one could. `whole` goes through a dict that holds
            the key, prints it or hands it on.
        file:
          type: string
          description: Relative to the roots.
        root:
          type: string
          enum:
            - pillar
            - states
          description: Whether `file` is in the pillar or in the states.
        saltenv:
          type: string
          description: Given for a file of another saltenv.
        line:
          type: integer
        column:
          type: integer
        end_line:
          type: integer
        end_column:
          type: integer
          description: Just past the last character.
        minions:
          type: array
          items:
            type: string
          description: Those that reach it.
    ProjectRefsReply:
      type: object
      required:
        - data
        - minions
        - notes
        - revision
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/Reference"
          description: By file and line.
        minions:
          type: integer
          description: How many minions were run.
        notes:
          type: array
          items:
            type: string
          description: What was assumed, and what could not be seen.
        revision:
          type: string
          description: Names the content of the roots. Send it back to render from the
            same files.
    Unused:
      type: object
      required:
        - kind
        - name
        - file
        - root
        - line
        - column
        - end_line
        - end_column
      properties:
        kind:
          type: string
          enum:
            - sls
            - source
            - macro
            - pillar
        name:
          type: string
          description: The SLS's name, the source's path, the macro's name or the pillar's
            key.
        file:
          type: string
          description: Relative to the roots.
        root:
          type: string
          enum:
            - pillar
            - states
          description: Whether `file` is in the pillar or in the states.
        saltenv:
          type: string
          description: Given for a file of another saltenv.
        line:
          type: integer
        column:
          type: integer
        end_line:
          type: integer
        end_column:
          type: integer
          description: Just past the last character.
    Doubtful:
      type: object
      required:
        - kind
        - name
        - file
        - root
        - line
        - column
        - end_line
        - end_column
        - kept_by
      properties:
        kind:
          type: string
          enum:
            - sls
            - source
            - macro
            - pillar
        name:
          type: string
          description: The SLS's name, the source's path, the macro's name or the pillar's
            key.
        file:
          type: string
          description: Relative to the roots.
        root:
          type: string
          enum:
            - pillar
            - states
          description: Whether `file` is in the pillar or in the states.
        saltenv:
          type: string
          description: Given for a file of another saltenv.
        line:
          type: integer
        column:
          type: integer
        end_line:
          type: integer
        end_column:
          type: integer
          description: Just past the last character.
        kept_by:
          type: object
          required:
            - detail
          properties:
            file:
              type: string
              description: Relative to the roots.
            line:
              type: integer
              description: The template's own line.
            root:
              type: string
              enum:
                - pillar
                - states
              description: Whether `file` is in the pillar or in the states.
            detail:
              type: string
              description: What the line does, or else the reason.
    ProjectUnusedReply:
      type: object
      required:
        - data
        - doubtful
        - minions
        - notes
        - revision
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/Unused"
          description: What nothing can use. The span is all of a key or a macro, or a
            file's start.
        doubtful:
          type: array
          items:
            $ref: "#/components/schemas/Doubtful"
          description: What nothing names, and a computed name or an absent SLS could use
            all the same.
        minions:
          type: integer
          description: How many minions were run.
        notes:
          type: array
          items:
            type: string
          description: What was assumed, and what could not be seen.
        revision:
          type: string
          description: Names the content of the roots. Send it back to render from the
            same files.
    Outcome:
      type: string
      enum:
        - newly_fails
        - changes
        - fixed
        - still_fails
      description: The entries of a diff come in this order.
    Change:
      type: object
      required:
        - id
        - sls
        - kind
        - state
        - name
      properties:
        id:
          type: string
        sls:
          type: string
        kind:
          type: string
          enum:
            - added
            - removed
            - changed
          description: What happens to the state.
        state:
          type: string
          description: Such as `file.managed`.
        name:
          type: string
        arguments:
          type: array
          items:
            type: object
            required:
              - name
            properties:
              name:
                type: string
              from: {}
              to: {}
          description: Those that differ. A key inside one is named by its colon path. A
            side that lacks it has no value.
        files:
          type: array
          items:
            type: object
            required:
              - name
            properties:
              name:
                type: string
              diff:
                type: string
              error:
                $ref: "#/components/schemas/Problem"
              note:
                type: string
          description: The managed files that differ, each with a unified diff, an error
            or a note.
        by_key:
          type: object
          required:
            - id
            - sls
            - kind
            - state
            - name
          properties:
            id:
              type: string
            sls:
              type: string
            kind:
              type: string
              enum:
                - added
                - removed
                - changed
              description: What happens to the state.
            state:
              type: string
              description: Such as `file.managed`.
            name:
              type: string
            arguments:
              type: array
              items:
                type: object
                required:
                  - name
                properties:
                  name:
                    type: string
                  from: {}
                  to: {}
              description: Those that differ. A key inside one is named by its colon path. A
                side that lacks it has no value.
            files:
              type: array
              items:
                type: object
                required:
                  - name
                properties:
                  name:
                    type: string
                  diff:
                    type: string
                  error:
                    $ref: "#/components/schemas/Problem"
                  note:
                    type: string
              description: The managed files that differ, each with a unified diff, an error
                or a note.
          description: The same change, with `<pillar KEY>` in place of each `***` whose
            key is known.
    FileAccount:
      type: object
      required:
        - root
        - file
      properties:
        root:
          type: string
          enum:
            - states
            - pillar
            - extensions
            - config
            - outside
          description: Only the command sees the files of a checkout that lie outside the
            roots.
        file:
          type: string
          description: Its path in that root.
        saltenv:
          type: string
          description: If it is not the one that is compared.
        reason:
          type: string
          description: Why it reaches no minion, or was not compared.
    FileAccounts:
      type: object
      required:
        - shown
        - unreached
        - not_compared
      properties:
        shown:
          type: array
          items:
            $ref: "#/components/schemas/FileAccount"
          description: Read by a minion, with a part in what `data` shows.
        unreached:
          type: array
          items:
            $ref: "#/components/schemas/FileAccount"
          description: Proved to reach no compared minion.
        not_compared:
          type: array
          items:
            $ref: "#/components/schemas/FileAccount"
          description: They may do what `data` does not show.
      description: Each changed file stands under one of these. In an upgrade, so does
        each file that Salt renders or loads.
    DiffReply:
      type: object
      required:
        - data
        - warnings
        - files
        - summary
        - coverage
        - from_revision
        - revision
      properties:
        data:
          type: array
          items:
            type: object
            required:
              - minions
              - outcome
              - changes
            properties:
              minions:
                type: array
                items:
                  type: string
              outcome:
                $ref: "#/components/schemas/Outcome"
              changes:
                type: array
                items:
                  $ref: "#/components/schemas/Change"
              error:
                $ref: "#/components/schemas/Problem"
          description: Minions with the same changes share an entry, and those with none
            are left out.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: Of all minions and both sides, each once.
        files:
          $ref: "#/components/schemas/FileAccounts"
        summary:
          type: object
          required:
            - minions
            - unchanged
            - newly_fails
            - changes
            - fixed
            - still_fails
          properties:
            minions:
              type: integer
            unchanged:
              type: integer
            newly_fails:
              type: integer
            changes:
              type: integer
            fixed:
              type: integer
            still_fails:
              type: integer
          description: Counts of minions.
        coverage:
          type: object
          required:
            - states
            - not_compared
          properties:
            states:
              type: integer
              description: How many states were compared.
            not_compared:
              type: array
              items:
                type: string
              description: The minions of which none was.
            did_not_return:
              type: array
              items:
                type: string
              description: The minions that the inventory lacks, and that were not compared.
        from_revision:
          type: string
          description: Names the content of the roots. Send it back to render from the
            same files.
        revision:
          type: string
          description: Names the content of the roots. Send it back to render from the
            same files.
    Effect:
      type: object
      required:
        - kind
        - detail
        - minions
      properties:
        kind:
          type: string
          enum:
            - fails
            - gone
            - differs
            - order
            - warns
          description: The effects come in this order.
        code:
          type: string
          description: As in an error or a finding.
        detail:
          type: string
        detail_by_key:
          type: string
          description: As in an error.
        file:
          type: string
          description: Relative to the roots.
        line:
          type: integer
          description: The template's own line.
        root:
          type: string
          enum:
            - pillar
            - states
          description: Whether `file` is in the pillar or in the states.
        cause:
          type: string
          description: The difference between the releases that brings it about.
        module:
          type: string
          description: "With `gone`: the module. Its effects stand together."
        extension:
          type: string
          description: "With `gone`: the extension that has the module now, where Salt's
            own notice names one."
        both_touch:
          type: string
          description: "With `order`: the path, package or service of both states. These
            effects come first."
        change:
          $ref: "#/components/schemas/Change"
        minions:
          type: array
          items:
            type: string
    UpgradeReply:
      type: object
      required:
        - data
        - warnings
        - files
        - summary
        - coverage
        - revision
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/Effect"
          description: Each effect once, with its minions.
        warnings:
          type: array
          items:
            $ref: "#/components/schemas/Warning"
          description: What could not be seen.
        files:
          $ref: "#/components/schemas/FileAccounts"
        summary:
          type: object
          required:
            - minions
            - unaffected
            - fails
            - gone
            - differs
            - order
            - warns
          properties:
            minions:
              type: integer
            unaffected:
              type: integer
            fails:
              type: integer
            gone:
              type: integer
            differs:
              type: integer
            order:
              type: integer
            warns:
              type: integer
          description: Counts of minions. One may count under several kinds.
        coverage:
          type: object
          required:
            - states
            - in_part
            - not_compared
          properties:
            states:
              type: integer
              description: How many states were compared.
            in_part:
              type: array
              items:
                type: string
              description: The minions with files that fail under both releases.
            not_compared:
              type: array
              items:
                type: string
              description: The minions of which no state was compared.
            did_not_return:
              type: array
              items:
                type: string
              description: The minions that the inventory lacks, and that were not compared.
        revision:
          type: string
          description: Names the content of the roots. Send it back to render from the
            same files.
    Release:
      type: string
      enum:
        - "3006"
        - "3007"
        - "3008"
      description: A major version of Salt. An absent `from` is each minion's own, by
        its `saltversion` grain.
    Variable:
      type: object
      required:
        - name
        - meaning
      properties:
        name:
          type: string
        meaning:
          type: string
      additionalProperties: true
    Functions:
      type: object
      required:
        - functions
        - filters
        - tests
        - globals
        - host_filters
      properties:
        functions:
          type: object
          additionalProperties:
            type: string
        filters:
          type: object
          additionalProperties:
            type: string
        tests:
          type: object
          additionalProperties:
            type: string
        globals:
          type: object
          additionalProperties:
            type: string
        host_filters:
          type: array
          items:
            type: string
      description: Signatures by name.
    FileRole:
      type: object
      required:
        - file
        - role
      properties:
        file:
          type: string
          description: Relative to the roots.
        role:
          type: string
          enum:
            - state
            - orchestration
            - reactor
            - winrepo
            - top
            - pillar
            - template
            - import
            - data
          description: "`data` is a file that nothing is seen to render or import."
        sls:
          type: string
          description: The SLS name that leads to it, if one does.
        engine:
          type: string
          description: Its template engine, if it has one. For `data`, the one that its
            name's ending suggests.
    ProjectRolesReply:
      type: object
      required:
        - data
        - top
        - revision
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/FileRole"
          description: Every file of the saltenv.
        top:
          type: string
          description: The path of the top file that is in use.
        revision:
          type: string
          description: Names the content of the roots. Send it back to render from the
            same files.
    Setter:
      type: object
      required:
        - source
      properties:
        source:
          type: string
          enum:
            - file
            - pillar
            - grains
            - opts
          description: Only `file` has a place.
        file:
          type: string
          description: Relative to the roots.
        line:
          type: integer
          description: The template's own line.
        root:
          type: string
          enum:
            - pillar
            - states
          description: Whether `file` is in the pillar or in the states.
    Hover:
      type: object
      required:
        - line
        - column
        - end_line
        - end_column
        - values
        - has_more
        - by_release
        - notes
      properties:
        line:
          type: integer
        column:
          type: integer
        end_line:
          type: integer
        end_column:
          type: integer
          description: Just past the last character.
        values:
          type: array
          items:
            type: object
            required:
              - type
              - text
              - set_by
            properties:
              type:
                type: string
                description: Python's name for it.
              text:
                type: string
                description: As Python writes it, and masked. It may have several lines.
              set_by:
                type: array
                items:
                  $ref: "#/components/schemas/Setter"
                description: What set it, and then what that replaced.
          description: Several in a loop or a macro.
        has_more:
          type: boolean
          description: Whether it had further values.
        by_release:
          type: array
          items:
            type: object
            required:
              - releases
              - values
            properties:
              releases:
                type: array
                items:
                  type: string
              values:
                type: array
                items:
                  type: string
          description: "For a path variable: what Salt's releases give."
        meaning:
          type: string
          description: For a variable that Salt gives. Backticks mark code.
        callable:
          type: object
          required:
            - name
            - release
            - signatures
          properties:
            name:
              type: string
              description: Such as `file.managed`.
            release:
              type: string
            signatures:
              type: array
              items:
                type: array
                items:
                  type: string
              description: The parameters, for each platform on which they differ.
            url:
              type: string
              description: Its page in Salt's manual.
            note:
              type: string
              description: Such as that it is deprecated.
          description: For a state or an execution function.
        notes:
          type: array
          items:
            type: string
          description: What was assumed.
      description: Absent if there is nothing to say.
    ProjectHoverReply:
      type: object
      required:
        - revision
      properties:
        data:
          $ref: "#/components/schemas/Hover"
        revision:
          type: string
          description: Names the content of the roots. Send it back to render from the
            same files.
    Completion:
      type: object
      required:
        - label
        - kind
      properties:
        label:
          type: string
        kind:
          type: string
          enum:
            - keyword
            - module
            - function
            - method
            - argument
            - variable
            - key
            - state
            - value
            - file
            - folder
        detail:
          type: string
          description: A signature, a masked value, or where it is declared.
        insert:
          type: string
          description: What to write, if not the label.
        deprecated:
          type: boolean
        also:
          type: object
          required:
            - line
            - column
            - end_line
            - end_column
            - replacement
          properties:
            line:
              type: integer
            column:
              type: integer
            end_line:
              type: integer
            end_column:
              type: integer
              description: Just past the last character.
            replacement:
              type: string
              description: The text that takes the place of that span.
          description: A change further left that must go with it.
    ProjectCompletionsReply:
      type: object
      required:
        - revision
      properties:
        data:
          type: object
          required:
            - line
            - column
            - end_line
            - end_column
            - items
            - partial
          properties:
            line:
              type: integer
            column:
              type: integer
            end_line:
              type: integer
            end_column:
              type: integer
              description: Just past the last character.
            items:
              type: array
              items:
                $ref: "#/components/schemas/Completion"
              description: The likeliest first. Each replaces the span, which ends at the
                place.
            partial:
              type: boolean
              description: Whether more would fit.
          description: Absent where we know of nothing.
        revision:
          type: string
          description: Names the content of the roots. Send it back to render from the
            same files.
    Definition:
      type: object
      required:
        - file
        - root
        - line
        - column
        - end_line
        - end_column
      properties:
        file:
          type: string
          description: Relative to the roots.
        root:
          type: string
          enum:
            - pillar
            - states
          description: Whether `file` is in the pillar or in the states.
        saltenv:
          type: string
          description: Given for a file of another saltenv.
        line:
          type: integer
        column:
          type: integer
        end_line:
          type: integer
        end_column:
          type: integer
          description: Just past the last character.
    ProjectDefinitionsReply:
      type: object
      required:
        - data
        - revision
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/Definition"
        revision:
          type: string
          description: Names the content of the roots. Send it back to render from the
            same files.
    ProjectReferencesReply:
      type: object
      required:
        - data
        - revision
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/Reference"
          description: By file and line.
        revision:
          type: string
          description: Names the content of the roots. Send it back to render from the
            same files.
    Mendable:
      type: object
      required:
        - code
        - detail
        - line
        - column
        - end_line
        - end_column
        - actions
      properties:
        code:
          type: string
          description: As in the finding.
        detail:
          type: string
        line:
          type: integer
        column:
          type: integer
        end_line:
          type: integer
        end_column:
          type: integer
          description: Just past the last character.
        actions:
          type: array
          items:
            type: object
            required:
              - kind
              - title
              - sure
              - line
              - column
              - end_line
              - end_column
              - replacement
            properties:
              kind:
                type: string
                enum:
                  - fix
                  - silence
                description: "`silence` adds a comment that changes no output."
              title:
                type: string
              sure:
                type: boolean
                description: Whether it can be applied unseen.
              line:
                type: integer
              column:
                type: integer
              end_line:
                type: integer
              end_column:
                type: integer
                description: Just past the last character.
              replacement:
                type: string
                description: The text that takes the place of that span.
    ProjectFixesReply:
      type: object
      required:
        - data
        - revision
      properties:
        data:
          type: array
          items:
            $ref: "#/components/schemas/Mendable"
          description: Of the file's first 100 findings, those that have an action.
        revision:
          type: string
          description: Names the content of the roots. Send it back to render from the
            same files.
    RootsReply:
      type: object
      required:
        - data
        - revision
      properties:
        data:
          type: array
          items:
            type: object
            required:
              - name
              - kind
              - saltenvs
            properties:
              name:
                type: string
              kind:
                type: string
                enum:
                  - file_roots
                  - pillar_roots
                  - gitfs
                  - git_pillar
                  - stack
                  - file_tree
                  - extension_modules
                  - minions
                description: The setting that it comes from.
              url:
                type: string
                description: Without its credentials.
              saltenvs:
                type: array
                items:
                  type: string
              revision:
                type: string
                description: Of this root's content.
              commits:
                type: object
                additionalProperties:
                  type: string
                description: "For git: the commit of each environment."
              age:
                type: number
                description: Seconds since it was last read with success.
              error:
                type: string
                description: What is wrong, if anything.
              warning:
                type: string
                description: The symlinks that lead out of the roots and may hide states.
          description: The mounts.
        revision:
          type: string
          description: Names the content of the roots. Send it back to render from the
            same files.
paths:
  /render:
    post:
      operationId: render
      summary: Render an SLS, a file template or inline text
      tags:
        - Templates
      description: >-
        Give exactly one of `sls`, `path` and `source`. `Accept: text/plain`
        gives `text` alone.


        A token needs the scope `render`.
      requestBody:
        required: true
        content:
          application/json:
            schema: &a1
              type: object
              properties:
                sls:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: An SLS name, such as `chrony.config`.
                path:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: The path of a file template in the roots.
                from_sls:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "With `path`: the SLS whose path variables the file gets."
                context:
                  type: object
                  additionalProperties: true
                  description: More variables.
                unknown:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: A colon path, such as `vm:ip`.
                  description: The parts of `context` that are not known yet. Whatever depends on
                    them prints `<computed>`.
                renderer:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: An engine (`jinja`, `liquid`, `hcl` or `go`), or a pipe such as
                    `jinja|yaml`.
                source:
                  type: string
                  description: Inline template text.
                explain:
                  type: boolean
                  description: "Adds `lines`: what wrote each line of `text`."
                saltenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every saltenv for `/top` and the highstate, otherwise
                    `base`. A commit id works too."
                pillarenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every environment of the pillar roots."
                revision:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: Render from an earlier reply's revision.
                id:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "The minion's id, also `grains.id` and `opts.id`. Default:
                    `grains.id`, else `minion`."
                platform:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: A built-in set of grains from `GET /platforms`. `grains` is merged
                    over it.
                grains:
                  type: object
                  additionalProperties: true
                  description: The minion's grains.
                pillar:
                  type: object
                  additionalProperties: true
                  description: "The whole pillar. Absent: compiled from the pillar roots."
                pillar_override:
                  type: object
                  additionalProperties: true
                  description: Merged over the pillar, like `pillar=` on Salt's command line.
                opts:
                  type: object
                  additionalProperties: true
                  description: Merged over the minion's default options.
                withheld_opts:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: An option's name.
                  description: Options that the minion has and `opts` lacks. A template that reads
                    one fails.
                overridden:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: "`module.function`, or a whole module."
                  description: Built-in functions that the minion's own modules replace. Their
                    calls need an answer.
                answers:
                  type: array
                  items:
                    $ref: "#/components/schemas/Answer"
                  description: Results for the functions that need the minion.
                on_unanswered:
                  type: string
                  enum:
                    - fail
                    - unknown
                  description: "What a call with no answer does. Default: `unknown` for `/check`
                    and `/diff`, otherwise `fail`."
                files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the saltenv's files.
                pillar_files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the files of the pillar environment. It
                    needs the scope `pillar`.
                profile:
                  $ref: "#/components/schemas/Profile"
                now:
                  anyOf:
                    - type: string
                      pattern: ^\d{4}-\d\d-\d\d([T
                        ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)?)?$
                      title: an ISO 8601 time, such as 2025-01-31T12:00:00Z
                    - type: number
                      minimum: 0
                      maximum: 253402300799
                  description: "Fixes the clock: an ISO 8601 time, or seconds since 1970."
                seed:
                  anyOf:
                    - type: integer
                    - type: string
                  description: Fixes the random filters.
                cache:
                  type: boolean
                  description: "`false` neither reads nor writes the result cache."
              additionalProperties: false
            examples:
              An SLS:
                value:
                  sls: chrony.config
                  id: web1
                  platform: debian-12
              A file template:
                value:
                  path: chrony/files/chrony.conf.jinja
                  id: web1
                  platform: debian-12
              Inline text, with an answer:
                value:
                  source: |
                    kernel: {{ salt['cmd.run']('uname -r') }}
                    family: {{ grains.os_family }}
                  answers:
                    - fun: cmd.run
                      args:
                        - uname -r
                      result: 6.1.0-18-amd64
                  id: web1
                  platform: debian-12
          application/yaml:
            schema: *a1
            examples:
              An SLS:
                value: |
                  sls: chrony.config
                  id: web1
                  platform: debian-12
              A file template:
                value: |
                  path: chrony/files/chrony.conf.jinja
                  id: web1
                  platform: debian-12
              Inline text, with an answer:
                value: |
                  source: |
                    kernel: {{ salt['cmd.run']('uname -r') }}
                    family: {{ grains.os_family }}
                  answers:
                  - fun: cmd.run
                    args:
                    - uname -r
                    result: '6.1.0-18-amd64'
                  id: web1
                  platform: debian-12
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/RenderReply"
            application/yaml:
              schema:
                $ref: "#/components/schemas/RenderReply"
            text/plain:
              schema:
                type: string
                description: The template engine's output.
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /map:
    post:
      operationId: map
      summary: Give the values of a map file
      tags:
        - Templates
      description: A token needs the scope `render`.
      requestBody:
        required: true
        content:
          application/json:
            schema: &a2
              type: object
              required:
                - path
              properties:
                path:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: A map file, or a `.yaml` or `.json` file.
                value:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "The exported value to give. Absent: all of them."
                from_sls:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: Give what an import from this SLS would.
                with_context:
                  type: boolean
                  description: "Whether the import is `with context`. Default: true."
                explain:
                  anyOf:
                    - type: boolean
                    - type: string
                      minLength: 1
                      maxLength: 4096
                      description: A colon path, such as `service:name`.
                  description: "Adds `origins`: what set each key, and what that overrode. With a
                    path, `data` and `origins` are those of that key."
                saltenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every saltenv for `/top` and the highstate, otherwise
                    `base`. A commit id works too."
                pillarenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every environment of the pillar roots."
                revision:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: Render from an earlier reply's revision.
                id:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "The minion's id, also `grains.id` and `opts.id`. Default:
                    `grains.id`, else `minion`."
                platform:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: A built-in set of grains from `GET /platforms`. `grains` is merged
                    over it.
                grains:
                  type: object
                  additionalProperties: true
                  description: The minion's grains.
                pillar:
                  type: object
                  additionalProperties: true
                  description: "The whole pillar. Absent: compiled from the pillar roots."
                pillar_override:
                  type: object
                  additionalProperties: true
                  description: Merged over the pillar, like `pillar=` on Salt's command line.
                opts:
                  type: object
                  additionalProperties: true
                  description: Merged over the minion's default options.
                withheld_opts:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: An option's name.
                  description: Options that the minion has and `opts` lacks. A template that reads
                    one fails.
                overridden:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: "`module.function`, or a whole module."
                  description: Built-in functions that the minion's own modules replace. Their
                    calls need an answer.
                answers:
                  type: array
                  items:
                    $ref: "#/components/schemas/Answer"
                  description: Results for the functions that need the minion.
                on_unanswered:
                  type: string
                  enum:
                    - fail
                    - unknown
                  description: "What a call with no answer does. Default: `unknown` for `/check`
                    and `/diff`, otherwise `fail`."
                files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the saltenv's files.
                pillar_files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the files of the pillar environment. It
                    needs the scope `pillar`.
                profile:
                  $ref: "#/components/schemas/Profile"
                now:
                  anyOf:
                    - type: string
                      pattern: ^\d{4}-\d\d-\d\d([T
                        ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)?)?$
                      title: an ISO 8601 time, such as 2025-01-31T12:00:00Z
                    - type: number
                      minimum: 0
                      maximum: 253402300799
                  description: "Fixes the clock: an ISO 8601 time, or seconds since 1970."
                seed:
                  anyOf:
                    - type: integer
                    - type: string
                  description: Fixes the random filters.
                cache:
                  type: boolean
                  description: "`false` neither reads nor writes the result cache."
              additionalProperties: false
            examples:
              One value:
                value:
                  path: chrony/map.jinja
                  value: chrony
                  id: web1
                  platform: debian-12
              Where each key came from:
                value:
                  path: chrony/map.jinja
                  value: chrony
                  explain: true
                  id: web1
                  platform: debian-12
          application/yaml:
            schema: *a2
            examples:
              One value:
                value: |
                  path: chrony/map.jinja
                  value: chrony
                  id: web1
                  platform: debian-12
              Where each key came from:
                value: |
                  path: chrony/map.jinja
                  value: chrony
                  explain: true
                  id: web1
                  platform: debian-12
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/MapReply"
            application/yaml:
              schema:
                $ref: "#/components/schemas/MapReply"
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /context:
    post:
      operationId: context
      summary: Show the variables of a file and of its imports
      tags:
        - Templates
      description: |-
        Give exactly one of `sls` and `path`.

        A token needs the scope `render`.
      requestBody:
        required: true
        content:
          application/json:
            schema: &a3
              type: object
              properties:
                sls:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: An SLS name, such as `chrony.config`.
                path:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: The path of a file template in the roots.
                from_sls:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "With `path`: the SLS whose path variables the file gets."
                context:
                  type: object
                  additionalProperties: true
                  description: More variables.
                unknown:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: A colon path, such as `vm:ip`.
                  description: The parts of `context` that are not known yet. Whatever depends on
                    them prints `<computed>`.
                renderer:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: An engine (`jinja`, `liquid`, `hcl` or `go`), or a pipe such as
                    `jinja|yaml`.
                imported:
                  type: boolean
                  description: Report `path` as `from_sls` imports it, and not as a file template.
                compare:
                  type: array
                  items:
                    $ref: "#/components/schemas/Profile"
                  description: Adds `differences` between these profiles.
                  maxItems: 8
                saltenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every saltenv for `/top` and the highstate, otherwise
                    `base`. A commit id works too."
                pillarenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every environment of the pillar roots."
                revision:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: Render from an earlier reply's revision.
                id:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "The minion's id, also `grains.id` and `opts.id`. Default:
                    `grains.id`, else `minion`."
                platform:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: A built-in set of grains from `GET /platforms`. `grains` is merged
                    over it.
                grains:
                  type: object
                  additionalProperties: true
                  description: The minion's grains.
                pillar:
                  type: object
                  additionalProperties: true
                  description: "The whole pillar. Absent: compiled from the pillar roots."
                pillar_override:
                  type: object
                  additionalProperties: true
                  description: Merged over the pillar, like `pillar=` on Salt's command line.
                opts:
                  type: object
                  additionalProperties: true
                  description: Merged over the minion's default options.
                withheld_opts:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: An option's name.
                  description: Options that the minion has and `opts` lacks. A template that reads
                    one fails.
                overridden:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: "`module.function`, or a whole module."
                  description: Built-in functions that the minion's own modules replace. Their
                    calls need an answer.
                answers:
                  type: array
                  items:
                    $ref: "#/components/schemas/Answer"
                  description: Results for the functions that need the minion.
                on_unanswered:
                  type: string
                  enum:
                    - fail
                    - unknown
                  description: "What a call with no answer does. Default: `unknown` for `/check`
                    and `/diff`, otherwise `fail`."
                files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the saltenv's files.
                pillar_files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the files of the pillar environment. It
                    needs the scope `pillar`.
                profile:
                  $ref: "#/components/schemas/Profile"
                now:
                  anyOf:
                    - type: string
                      pattern: ^\d{4}-\d\d-\d\d([T
                        ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)?)?$
                      title: an ISO 8601 time, such as 2025-01-31T12:00:00Z
                    - type: number
                      minimum: 0
                      maximum: 253402300799
                  description: "Fixes the clock: an ISO 8601 time, or seconds since 1970."
                seed:
                  anyOf:
                    - type: integer
                    - type: string
                  description: Fixes the random filters.
                cache:
                  type: boolean
                  description: "`false` neither reads nor writes the result cache."
              additionalProperties: false
            examples:
              Across releases:
                value:
                  sls: chrony.config
                  compare:
                    - salt-3000
                    - salt-3007
                  id: web1
                  platform: debian-12
              A map, as an SLS imports it:
                value:
                  path: chrony/map.jinja
                  from_sls: chrony.config
                  imported: true
                  compare:
                    - salt-3000
                    - salt-3007
                  id: web1
                  platform: debian-12
          application/yaml:
            schema: *a3
            examples:
              Across releases:
                value: |
                  sls: chrony.config
                  compare:
                  - salt-3000
                  - salt-3007
                  id: web1
                  platform: debian-12
              A map, as an SLS imports it:
                value: |
                  path: chrony/map.jinja
                  from_sls: chrony.config
                  imported: true
                  compare:
                  - salt-3000
                  - salt-3007
                  id: web1
                  platform: debian-12
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ContextReply"
            application/yaml:
              schema:
                $ref: "#/components/schemas/ContextReply"
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /states:
    post:
      operationId: states
      summary: Compile a minion's states
      tags:
        - Trees
      description: A token needs the scope `render`.
      requestBody:
        required: true
        content:
          application/json:
            schema: &a4
              type: object
              properties:
                sls:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: An SLS name, or a glob.
                  description: "Absent: the highstate."
                top:
                  type: object
                  additionalProperties:
                    type: array
                    items:
                      type: string
                  description: SLS names by saltenv, to compile in place of what the top files
                    give.
                show_top:
                  type: boolean
                  description: "Adds `top`: what the top files give."
                show_rendered:
                  type: boolean
                  description: Adds `rendered`.
                format:
                  type: string
                  enum:
                    - high
                    - low
                  description: As `state.show_sls` (the default), or as `state.show_lowstate`.
                saltenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every saltenv for `/top` and the highstate, otherwise
                    `base`. A commit id works too."
                pillarenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every environment of the pillar roots."
                revision:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: Render from an earlier reply's revision.
                id:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "The minion's id, also `grains.id` and `opts.id`. Default:
                    `grains.id`, else `minion`."
                platform:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: A built-in set of grains from `GET /platforms`. `grains` is merged
                    over it.
                grains:
                  type: object
                  additionalProperties: true
                  description: The minion's grains.
                pillar:
                  type: object
                  additionalProperties: true
                  description: "The whole pillar. Absent: compiled from the pillar roots."
                pillar_override:
                  type: object
                  additionalProperties: true
                  description: Merged over the pillar, like `pillar=` on Salt's command line.
                opts:
                  type: object
                  additionalProperties: true
                  description: Merged over the minion's default options.
                withheld_opts:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: An option's name.
                  description: Options that the minion has and `opts` lacks. A template that reads
                    one fails.
                overridden:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: "`module.function`, or a whole module."
                  description: Built-in functions that the minion's own modules replace. Their
                    calls need an answer.
                answers:
                  type: array
                  items:
                    $ref: "#/components/schemas/Answer"
                  description: Results for the functions that need the minion.
                on_unanswered:
                  type: string
                  enum:
                    - fail
                    - unknown
                  description: "What a call with no answer does. Default: `unknown` for `/check`
                    and `/diff`, otherwise `fail`."
                files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the saltenv's files.
                pillar_files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the files of the pillar environment. It
                    needs the scope `pillar`.
                profile:
                  $ref: "#/components/schemas/Profile"
                now:
                  anyOf:
                    - type: string
                      pattern: ^\d{4}-\d\d-\d\d([T
                        ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)?)?$
                      title: an ISO 8601 time, such as 2025-01-31T12:00:00Z
                    - type: number
                      minimum: 0
                      maximum: 253402300799
                  description: "Fixes the clock: an ISO 8601 time, or seconds since 1970."
                seed:
                  anyOf:
                    - type: integer
                    - type: string
                  description: Fixes the random filters.
                cache:
                  type: boolean
                  description: "`false` neither reads nor writes the result cache."
              additionalProperties: false
            examples:
              The highstate:
                value:
                  id: web1
                  platform: debian-12
              Low chunks of one formula:
                value:
                  sls:
                    - chrony
                  format: low
                  id: web1
                  platform: debian-12
          application/yaml:
            schema: *a4
            examples:
              The highstate:
                value: |
                  id: web1
                  platform: debian-12
              Low chunks of one formula:
                value: |
                  sls:
                  - chrony
                  format: low
                  id: web1
                  platform: debian-12
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/StatesReply"
            application/yaml:
              schema:
                $ref: "#/components/schemas/StatesReply"
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /top:
    post:
      operationId: top
      summary: Match a minion against the top files
      tags:
        - Trees
      description: A token needs the scope `render`.
      requestBody:
        required: true
        content:
          application/json:
            schema: &a5
              type: object
              properties:
                explain:
                  type: boolean
                  description: "Adds `origins`: the line of the top file that names each SLS."
                saltenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every saltenv for `/top` and the highstate, otherwise
                    `base`. A commit id works too."
                pillarenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every environment of the pillar roots."
                revision:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: Render from an earlier reply's revision.
                id:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "The minion's id, also `grains.id` and `opts.id`. Default:
                    `grains.id`, else `minion`."
                platform:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: A built-in set of grains from `GET /platforms`. `grains` is merged
                    over it.
                grains:
                  type: object
                  additionalProperties: true
                  description: The minion's grains.
                pillar:
                  type: object
                  additionalProperties: true
                  description: "The whole pillar. Absent: compiled from the pillar roots."
                pillar_override:
                  type: object
                  additionalProperties: true
                  description: Merged over the pillar, like `pillar=` on Salt's command line.
                opts:
                  type: object
                  additionalProperties: true
                  description: Merged over the minion's default options.
                withheld_opts:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: An option's name.
                  description: Options that the minion has and `opts` lacks. A template that reads
                    one fails.
                overridden:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: "`module.function`, or a whole module."
                  description: Built-in functions that the minion's own modules replace. Their
                    calls need an answer.
                answers:
                  type: array
                  items:
                    $ref: "#/components/schemas/Answer"
                  description: Results for the functions that need the minion.
                on_unanswered:
                  type: string
                  enum:
                    - fail
                    - unknown
                  description: "What a call with no answer does. Default: `unknown` for `/check`
                    and `/diff`, otherwise `fail`."
                files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the saltenv's files.
                pillar_files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the files of the pillar environment. It
                    needs the scope `pillar`.
                profile:
                  $ref: "#/components/schemas/Profile"
                now:
                  anyOf:
                    - type: string
                      pattern: ^\d{4}-\d\d-\d\d([T
                        ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)?)?$
                      title: an ISO 8601 time, such as 2025-01-31T12:00:00Z
                    - type: number
                      minimum: 0
                      maximum: 253402300799
                  description: "Fixes the clock: an ISO 8601 time, or seconds since 1970."
                seed:
                  anyOf:
                    - type: integer
                    - type: string
                  description: Fixes the random filters.
                cache:
                  type: boolean
                  description: "`false` neither reads nor writes the result cache."
              additionalProperties: false
            examples:
              A web server:
                value:
                  id: web1
                  platform: debian-12
          application/yaml:
            schema: *a5
            examples:
              A web server:
                value: |
                  id: web1
                  platform: debian-12
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/TopReply"
            application/yaml:
              schema:
                $ref: "#/components/schemas/TopReply"
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /pillar:
    post:
      operationId: pillar
      summary: Compile a minion's pillar
      tags:
        - Trees
      description: A token needs the scope `render`.
      requestBody:
        required: true
        content:
          application/json:
            schema: &a6
              type: object
              properties:
                explain:
                  anyOf:
                    - type: boolean
                    - type: string
                      minLength: 1
                      maxLength: 4096
                      description: A colon path, such as `service:name`.
                  description: "Adds `origins`: what set each key, and what that overrode. With a
                    path, `data` and `origins` are those of that key."
                require_roots:
                  type: boolean
                  description: Fails if no pillar is mounted, which would give an empty one.
                saltenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every saltenv for `/top` and the highstate, otherwise
                    `base`. A commit id works too."
                pillarenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every environment of the pillar roots."
                revision:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: Render from an earlier reply's revision.
                id:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "The minion's id, also `grains.id` and `opts.id`. Default:
                    `grains.id`, else `minion`."
                platform:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: A built-in set of grains from `GET /platforms`. `grains` is merged
                    over it.
                grains:
                  type: object
                  additionalProperties: true
                  description: The minion's grains.
                pillar:
                  type: object
                  additionalProperties: true
                  description: "The whole pillar. Absent: compiled from the pillar roots."
                pillar_override:
                  type: object
                  additionalProperties: true
                  description: Merged over the pillar, like `pillar=` on Salt's command line.
                opts:
                  type: object
                  additionalProperties: true
                  description: Merged over the minion's default options.
                withheld_opts:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: An option's name.
                  description: Options that the minion has and `opts` lacks. A template that reads
                    one fails.
                overridden:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: "`module.function`, or a whole module."
                  description: Built-in functions that the minion's own modules replace. Their
                    calls need an answer.
                answers:
                  type: array
                  items:
                    $ref: "#/components/schemas/Answer"
                  description: Results for the functions that need the minion.
                on_unanswered:
                  type: string
                  enum:
                    - fail
                    - unknown
                  description: "What a call with no answer does. Default: `unknown` for `/check`
                    and `/diff`, otherwise `fail`."
                files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the saltenv's files.
                pillar_files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the files of the pillar environment. It
                    needs the scope `pillar`.
                profile:
                  $ref: "#/components/schemas/Profile"
                now:
                  anyOf:
                    - type: string
                      pattern: ^\d{4}-\d\d-\d\d([T
                        ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)?)?$
                      title: an ISO 8601 time, such as 2025-01-31T12:00:00Z
                    - type: number
                      minimum: 0
                      maximum: 253402300799
                  description: "Fixes the clock: an ISO 8601 time, or seconds since 1970."
                seed:
                  anyOf:
                    - type: integer
                    - type: string
                  description: Fixes the random filters.
                cache:
                  type: boolean
                  description: "`false` neither reads nor writes the result cache."
              additionalProperties: false
            examples:
              A web server:
                value:
                  id: web1
                  platform: debian-12
              Where each key came from:
                value:
                  explain: true
                  id: web1
                  platform: debian-12
          application/yaml:
            schema: *a6
            examples:
              A web server:
                value: |
                  id: web1
                  platform: debian-12
              Where each key came from:
                value: |
                  explain: true
                  id: web1
                  platform: debian-12
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PillarReply"
            application/yaml:
              schema:
                $ref: "#/components/schemas/PillarReply"
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /check:
    post:
      operationId: check
      summary: Find what would fail in a deploy
      tags:
        - Trees
      description: |-
        Findings are a 200 reply, also when they are errors.

        A token needs the scope `render`.
      requestBody:
        required: true
        content:
          application/json:
            schema: &a7
              type: object
              properties:
                sls:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: An SLS name, or a glob.
                  description: "Absent: the highstate."
                mask:
                  type: string
                  enum:
                    - all
                    - secrets
                    - none
                  description: "Which of the pillar's values show as `***`. Default: the setting
                    `mask`, which is `all` unless it is changed."
                ignore:
                  type: array
                  items:
                    type: object
                    properties:
                      code:
                        type: string
                        minLength: 1
                        maxLength: 4096
                        description: A finding's code.
                      path:
                        type: string
                        minLength: 1
                        maxLength: 4096
                        description: A glob of files.
                    additionalProperties: false
                  description: Findings to leave out.
                show_needs:
                  type: boolean
                  description: Adds `needs`, whose arguments are not masked.
                saltenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every saltenv for `/top` and the highstate, otherwise
                    `base`. A commit id works too."
                pillarenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every environment of the pillar roots."
                revision:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: Render from an earlier reply's revision.
                id:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "The minion's id, also `grains.id` and `opts.id`. Default:
                    `grains.id`, else `minion`."
                platform:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: A built-in set of grains from `GET /platforms`. `grains` is merged
                    over it.
                grains:
                  type: object
                  additionalProperties: true
                  description: The minion's grains.
                pillar:
                  type: object
                  additionalProperties: true
                  description: "The whole pillar. Absent: compiled from the pillar roots."
                pillar_override:
                  type: object
                  additionalProperties: true
                  description: Merged over the pillar, like `pillar=` on Salt's command line.
                opts:
                  type: object
                  additionalProperties: true
                  description: Merged over the minion's default options.
                withheld_opts:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: An option's name.
                  description: Options that the minion has and `opts` lacks. A template that reads
                    one fails.
                overridden:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: "`module.function`, or a whole module."
                  description: Built-in functions that the minion's own modules replace. Their
                    calls need an answer.
                answers:
                  type: array
                  items:
                    $ref: "#/components/schemas/Answer"
                  description: Results for the functions that need the minion.
                on_unanswered:
                  type: string
                  enum:
                    - fail
                    - unknown
                  description: "What a call with no answer does. Default: `unknown` for `/check`
                    and `/diff`, otherwise `fail`."
                files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the saltenv's files.
                pillar_files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the files of the pillar environment. It
                    needs the scope `pillar`.
                profile:
                  $ref: "#/components/schemas/Profile"
                now:
                  anyOf:
                    - type: string
                      pattern: ^\d{4}-\d\d-\d\d([T
                        ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)?)?$
                      title: an ISO 8601 time, such as 2025-01-31T12:00:00Z
                    - type: number
                      minimum: 0
                      maximum: 253402300799
                  description: "Fixes the clock: an ISO 8601 time, or seconds since 1970."
                seed:
                  anyOf:
                    - type: integer
                    - type: string
                  description: Fixes the random filters.
                cache:
                  type: boolean
                  description: "`false` neither reads nor writes the result cache."
              additionalProperties: false
            examples:
              The highstate:
                value:
                  id: web1
                  platform: debian-12
              A change with a mistake:
                value:
                  sls:
                    - motd
                  files:
                    motd.sls: |
                      /etc/motd:
                        file.managed:
                          - source: salt://motd.txt
                  id: web1
                  platform: debian-12
          application/yaml:
            schema: *a7
            examples:
              The highstate:
                value: |
                  id: web1
                  platform: debian-12
              A change with a mistake:
                value: |
                  sls:
                  - motd
                  files:
                    motd.sls: |
                      /etc/motd:
                        file.managed:
                          - source: salt://motd.txt
                  id: web1
                  platform: debian-12
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/CheckReply"
            application/yaml:
              schema:
                $ref: "#/components/schemas/CheckReply"
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /graph:
    post:
      operationId: graph
      summary: Give the graph of includes, imports and requisites
      tags:
        - Trees
      description: >-
        An SLS that fails is marked, and its fault is a warning. `Accept:
        text/plain` gives `text` alone.


        A token needs the scope `render`.
      requestBody:
        required: true
        content:
          application/json:
            schema: &a8
              type: object
              properties:
                sls:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: An SLS name, or a glob.
                  description: "Absent: the highstate."
                mask:
                  type: string
                  enum:
                    - all
                    - secrets
                    - none
                  description: "Which of the pillar's values show as `***`. Default: the setting
                    `mask`, which is `all` unless it is changed."
                format:
                  type: string
                  enum:
                    - dot
                    - mermaid
                  description: "Adds `text`: the graph in this language."
                saltenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every saltenv for `/top` and the highstate, otherwise
                    `base`. A commit id works too."
                pillarenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every environment of the pillar roots."
                revision:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: Render from an earlier reply's revision.
                id:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "The minion's id, also `grains.id` and `opts.id`. Default:
                    `grains.id`, else `minion`."
                platform:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: A built-in set of grains from `GET /platforms`. `grains` is merged
                    over it.
                grains:
                  type: object
                  additionalProperties: true
                  description: The minion's grains.
                pillar:
                  type: object
                  additionalProperties: true
                  description: "The whole pillar. Absent: compiled from the pillar roots."
                pillar_override:
                  type: object
                  additionalProperties: true
                  description: Merged over the pillar, like `pillar=` on Salt's command line.
                opts:
                  type: object
                  additionalProperties: true
                  description: Merged over the minion's default options.
                withheld_opts:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: An option's name.
                  description: Options that the minion has and `opts` lacks. A template that reads
                    one fails.
                overridden:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: "`module.function`, or a whole module."
                  description: Built-in functions that the minion's own modules replace. Their
                    calls need an answer.
                answers:
                  type: array
                  items:
                    $ref: "#/components/schemas/Answer"
                  description: Results for the functions that need the minion.
                on_unanswered:
                  type: string
                  enum:
                    - fail
                    - unknown
                  description: "What a call with no answer does. Default: `unknown` for `/check`
                    and `/diff`, otherwise `fail`."
                files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the saltenv's files.
                pillar_files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the files of the pillar environment. It
                    needs the scope `pillar`.
                profile:
                  $ref: "#/components/schemas/Profile"
                now:
                  anyOf:
                    - type: string
                      pattern: ^\d{4}-\d\d-\d\d([T
                        ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)?)?$
                      title: an ISO 8601 time, such as 2025-01-31T12:00:00Z
                    - type: number
                      minimum: 0
                      maximum: 253402300799
                  description: "Fixes the clock: an ISO 8601 time, or seconds since 1970."
                seed:
                  anyOf:
                    - type: integer
                    - type: string
                  description: Fixes the random filters.
                cache:
                  type: boolean
                  description: "`false` neither reads nor writes the result cache."
              additionalProperties: false
            examples:
              One formula, for Graphviz:
                value:
                  sls:
                    - chrony
                  format: dot
                  id: web1
                  platform: debian-12
              The highstate:
                value:
                  id: web1
                  platform: debian-12
          application/yaml:
            schema: *a8
            examples:
              One formula, for Graphviz:
                value: |
                  sls:
                  - chrony
                  format: dot
                  id: web1
                  platform: debian-12
              The highstate:
                value: |
                  id: web1
                  platform: debian-12
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/GraphReply"
            application/yaml:
              schema:
                $ref: "#/components/schemas/GraphReply"
            text/plain:
              schema:
                type: string
                description: With `format`.
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /batch:
    post:
      operationId: batch
      summary: Ask one route for many minions
      tags:
        - Fleets
      description: >-
        Lines come in the order of `minions`, all from one revision. A minion's
        failure is its own line.


        A token needs the scope `render`.
      requestBody:
        required: true
        content:
          application/json:
            schema: &a9
              type: object
              required:
                - route
              properties:
                route:
                  type: string
                  enum:
                    - /render
                    - /map
                    - /context
                    - /states
                    - /top
                    - /pillar
                    - /check
                    - /graph
                    - render
                    - map
                    - context
                    - states
                    - top
                    - pillar
                    - check
                    - graph
                  description: The route to ask.
                minions:
                  type: array
                  items:
                    type: object
                    additionalProperties: true
                    description: Fields laid over `request`, such as `id` and `grains`.
                  maxItems: 10000
                target:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "In place of `minions`: a compound target over the inventory, such
                    as `web* and G@os:Debian`."
                request:
                  type: object
                  additionalProperties: true
                  description: The route's fields that the minions share.
              additionalProperties: false
            examples:
              Two highstates:
                value:
                  route: /states
                  request:
                    format: high
                  minions:
                    - id: web1
                      platform: debian-12
                    - id: db1
                      platform: rocky-9
          application/yaml:
            schema: *a9
            examples:
              Two highstates:
                value: |
                  route: /states
                  request:
                    format: high
                  minions:
                  - id: web1
                    platform: debian-12
                  - id: db1
                    platform: rocky-9
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/x-ndjson:
              schema:
                description: "One line for each minion: its `id` and `status`, with the route's
                  reply or a problem."
                allOf:
                  - type: object
                    required:
                      - id
                      - status
                    properties:
                      id:
                        type: string
                        description: The minion's id.
                      status:
                        type: integer
                        description: As if the route had been asked alone.
                  - anyOf:
                      - $ref: "#/components/schemas/RenderReply"
                      - $ref: "#/components/schemas/MapReply"
                      - $ref: "#/components/schemas/ContextReply"
                      - $ref: "#/components/schemas/StatesReply"
                      - $ref: "#/components/schemas/TopReply"
                      - $ref: "#/components/schemas/PillarReply"
                      - $ref: "#/components/schemas/CheckReply"
                      - $ref: "#/components/schemas/GraphReply"
                      - $ref: "#/components/schemas/Problem"
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /project/check:
    post:
      operationId: projectCheck
      summary: Check the mounted roots for all their minions
      tags:
        - Fleets
      description: >-
        It gives what `saltern check --json` gives, but for the paths on the
        server. With no inventory, the minions are made up from the top files.
        Findings are a 200 reply, also when they are errors.


        A token needs the scope `render`.
      requestBody:
        required: true
        content:
          application/json:
            schema: &a10
              type: object
              properties:
                sls:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: An SLS name, or a glob.
                  description: "Absent: the highstate, or with no top file each SLS on its own."
                each:
                  type: boolean
                  description: Checks each SLS on its own, though there is a top file.
                target:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: Only these minions of the inventory, such as `web* and
                    G@os:Debian`.
                platforms:
                  type: array
                  items:
                    type: string
                    enum:
                      - debian-11
                      - debian-12
                      - debian-13
                      - ubuntu-20.04
                      - ubuntu-22.04
                      - ubuntu-24.04
                      - rocky-8
                      - rocky-9
                      - rocky-10
                      - almalinux-8
                      - almalinux-9
                      - oraclelinux-8
                      - oraclelinux-9
                      - centos-stream-9
                      - fedora-42
                      - opensuse-leap-15
                      - opensuse-leap-16
                      - opensuse-tumbleweed
                      - amazonlinux-2
                      - amazonlinux-2023
                      - arch
                      - gentoo
                      - alpine-3
                      - macos-15
                      - freebsd-14
                      - freebsd-15
                      - windows-11
                      - windows-2022
                      - windows-2025
                      - debian-9
                      - debian-10
                      - ubuntu-16.04
                      - ubuntu-18.04
                      - centos-7
                      - centos-8
                      - centos-stream-8
                      - oraclelinux-7
                      - fedora-32
                      - fedora-33
                      - fedora-34
                      - fedora-35
                      - fedora-36
                      - fedora-40
                      - fedora-41
                      - opensuse-leap-15.2
                      - opensuse-leap-15.3
                      - opensuse-leap-15.5
                      - gentoo-systemd
                  description: Each minion that names no platform is checked on each of these.
                ignore:
                  type: array
                  items:
                    type: object
                    properties:
                      code:
                        type: string
                        minLength: 1
                        maxLength: 4096
                        description: A finding's code.
                      path:
                        type: string
                        minLength: 1
                        maxLength: 4096
                        description: A glob of files.
                    additionalProperties: false
                  description: Findings to leave out.
                mask:
                  type: string
                  enum:
                    - all
                    - secrets
                    - none
                  description: "Which of the pillar's values show as `***`. Default: the setting
                    `mask`, which is `all` unless it is changed."
                arms:
                  type: boolean
                  description: Adds each file's `arms` to the coverage.
                saltenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every saltenv for `/top` and the highstate, otherwise
                    `base`. A commit id works too."
                pillarenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every environment of the pillar roots."
                revision:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: Render from an earlier reply's revision.
                id:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "The minion's id, also `grains.id` and `opts.id`. Default:
                    `grains.id`, else `minion`."
                grains:
                  type: object
                  additionalProperties: true
                  description: The minion's grains.
                pillar:
                  type: object
                  additionalProperties: true
                  description: "The whole pillar. Absent: compiled from the pillar roots."
                pillar_override:
                  type: object
                  additionalProperties: true
                  description: Merged over the pillar, like `pillar=` on Salt's command line.
                opts:
                  type: object
                  additionalProperties: true
                  description: Merged over the minion's default options.
                withheld_opts:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: An option's name.
                  description: Options that the minion has and `opts` lacks. A template that reads
                    one fails.
                overridden:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: "`module.function`, or a whole module."
                  description: Built-in functions that the minion's own modules replace. Their
                    calls need an answer.
                answers:
                  type: array
                  items:
                    $ref: "#/components/schemas/Answer"
                  description: Results for the functions that need the minion.
                on_unanswered:
                  type: string
                  enum:
                    - fail
                    - unknown
                  description: "What a call with no answer does. Default: `unknown` for `/check`
                    and `/diff`, otherwise `fail`."
                files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the saltenv's files.
                pillar_files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the files of the pillar environment. It
                    needs the scope `pillar`.
                profile:
                  $ref: "#/components/schemas/Profile"
                now:
                  anyOf:
                    - type: string
                      pattern: ^\d{4}-\d\d-\d\d([T
                        ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)?)?$
                      title: an ISO 8601 time, such as 2025-01-31T12:00:00Z
                    - type: number
                      minimum: 0
                      maximum: 253402300799
                  description: "Fixes the clock: an ISO 8601 time, or seconds since 1970."
                seed:
                  anyOf:
                    - type: integer
                    - type: string
                  description: Fixes the random filters.
              additionalProperties: false
            examples:
              The roots as they are:
                value: {}
              An unsaved file with a mistake:
                value:
                  files:
                    chrony/service.sls: |
                      chrony:
                        service.running:
                          - watch: [{file: chrony-conf}]
          application/yaml:
            schema: *a10
            examples:
              The roots as they are:
                value: |
                  {}
              An unsaved file with a mistake:
                value: |
                  files:
                    chrony/service.sls: |
                      chrony:
                        service.running:
                          - watch: [{file: chrony-conf}]
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ProjectCheckReply"
            application/yaml:
              schema:
                $ref: "#/components/schemas/ProjectCheckReply"
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /project/refs:
    post:
      operationId: projectRefs
      summary: List the uses of a key, a state, an SLS, a file or a macro
      tags:
        - Fleets
      description: >-
        It gives what `saltern refs --json` gives, but for the paths on the
        server. The pillar's keys and files need the scope `pillar`. No reply
        has a value.


        A token needs the scope `render`.
      requestBody:
        required: true
        content:
          application/json:
            schema: &a11
              type: object
              required:
                - subject
              properties:
                subject:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: A kind, a colon and a name, such as `pillar:app:port`. The kinds
                    are `pillar`, `grain`, `state`, `sls`, `pillar_sls`, `file`,
                    `macro`.
                target:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: Only these minions of the inventory, such as `web* and
                    G@os:Debian`.
                platforms:
                  type: array
                  items:
                    type: string
                    enum:
                      - debian-11
                      - debian-12
                      - debian-13
                      - ubuntu-20.04
                      - ubuntu-22.04
                      - ubuntu-24.04
                      - rocky-8
                      - rocky-9
                      - rocky-10
                      - almalinux-8
                      - almalinux-9
                      - oraclelinux-8
                      - oraclelinux-9
                      - centos-stream-9
                      - fedora-42
                      - opensuse-leap-15
                      - opensuse-leap-16
                      - opensuse-tumbleweed
                      - amazonlinux-2
                      - amazonlinux-2023
                      - arch
                      - gentoo
                      - alpine-3
                      - macos-15
                      - freebsd-14
                      - freebsd-15
                      - windows-11
                      - windows-2022
                      - windows-2025
                      - debian-9
                      - debian-10
                      - ubuntu-16.04
                      - ubuntu-18.04
                      - centos-7
                      - centos-8
                      - centos-stream-8
                      - oraclelinux-7
                      - fedora-32
                      - fedora-33
                      - fedora-34
                      - fedora-35
                      - fedora-36
                      - fedora-40
                      - fedora-41
                      - opensuse-leap-15.2
                      - opensuse-leap-15.3
                      - opensuse-leap-15.5
                      - gentoo-systemd
                  description: Each minion that names no platform is checked on each of these.
                saltenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every saltenv for `/top` and the highstate, otherwise
                    `base`. A commit id works too."
                pillarenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every environment of the pillar roots."
                revision:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: Render from an earlier reply's revision.
                id:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "The minion's id, also `grains.id` and `opts.id`. Default:
                    `grains.id`, else `minion`."
                grains:
                  type: object
                  additionalProperties: true
                  description: The minion's grains.
                pillar:
                  type: object
                  additionalProperties: true
                  description: "The whole pillar. Absent: compiled from the pillar roots."
                pillar_override:
                  type: object
                  additionalProperties: true
                  description: Merged over the pillar, like `pillar=` on Salt's command line.
                opts:
                  type: object
                  additionalProperties: true
                  description: Merged over the minion's default options.
                withheld_opts:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: An option's name.
                  description: Options that the minion has and `opts` lacks. A template that reads
                    one fails.
                overridden:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: "`module.function`, or a whole module."
                  description: Built-in functions that the minion's own modules replace. Their
                    calls need an answer.
                answers:
                  type: array
                  items:
                    $ref: "#/components/schemas/Answer"
                  description: Results for the functions that need the minion.
                on_unanswered:
                  type: string
                  enum:
                    - fail
                    - unknown
                  description: "What a call with no answer does. Default: `unknown` for `/check`
                    and `/diff`, otherwise `fail`."
                files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the saltenv's files.
                pillar_files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the files of the pillar environment. It
                    needs the scope `pillar`.
                profile:
                  $ref: "#/components/schemas/Profile"
                now:
                  anyOf:
                    - type: string
                      pattern: ^\d{4}-\d\d-\d\d([T
                        ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)?)?$
                      title: an ISO 8601 time, such as 2025-01-31T12:00:00Z
                    - type: number
                      minimum: 0
                      maximum: 253402300799
                  description: "Fixes the clock: an ISO 8601 time, or seconds since 1970."
                seed:
                  anyOf:
                    - type: integer
                    - type: string
                  description: Fixes the random filters.
              additionalProperties: false
            examples:
              A pillar's key:
                value:
                  subject: pillar:chrony:allow
              An SLS:
                value:
                  subject: sls:chrony.config
          application/yaml:
            schema: *a11
            examples:
              A pillar's key:
                value: |
                  subject: pillar:chrony:allow
              An SLS:
                value: |
                  subject: sls:chrony.config
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ProjectRefsReply"
            application/yaml:
              schema:
                $ref: "#/components/schemas/ProjectRefsReply"
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /project/unused:
    post:
      operationId: projectUnused
      summary: List the pillar keys, SLS files, sources and macros that nothing can use
      tags:
        - Fleets
      description: >-
        It gives what `saltern unused --json` gives, but for the paths on the
        server. It needs the scope `pillar` too. No reply has a value.


        A token needs the scope `render`.
      requestBody:
        required: true
        content:
          application/json:
            schema: &a12
              type: object
              properties:
                target:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: Only these minions of the inventory, such as `web* and
                    G@os:Debian`.
                platforms:
                  type: array
                  items:
                    type: string
                    enum:
                      - debian-11
                      - debian-12
                      - debian-13
                      - ubuntu-20.04
                      - ubuntu-22.04
                      - ubuntu-24.04
                      - rocky-8
                      - rocky-9
                      - rocky-10
                      - almalinux-8
                      - almalinux-9
                      - oraclelinux-8
                      - oraclelinux-9
                      - centos-stream-9
                      - fedora-42
                      - opensuse-leap-15
                      - opensuse-leap-16
                      - opensuse-tumbleweed
                      - amazonlinux-2
                      - amazonlinux-2023
                      - arch
                      - gentoo
                      - alpine-3
                      - macos-15
                      - freebsd-14
                      - freebsd-15
                      - windows-11
                      - windows-2022
                      - windows-2025
                      - debian-9
                      - debian-10
                      - ubuntu-16.04
                      - ubuntu-18.04
                      - centos-7
                      - centos-8
                      - centos-stream-8
                      - oraclelinux-7
                      - fedora-32
                      - fedora-33
                      - fedora-34
                      - fedora-35
                      - fedora-36
                      - fedora-40
                      - fedora-41
                      - opensuse-leap-15.2
                      - opensuse-leap-15.3
                      - opensuse-leap-15.5
                      - gentoo-systemd
                  description: Each minion that names no platform is checked on each of these.
                saltenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every saltenv for `/top` and the highstate, otherwise
                    `base`. A commit id works too."
                pillarenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every environment of the pillar roots."
                revision:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: Render from an earlier reply's revision.
                id:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "The minion's id, also `grains.id` and `opts.id`. Default:
                    `grains.id`, else `minion`."
                grains:
                  type: object
                  additionalProperties: true
                  description: The minion's grains.
                pillar:
                  type: object
                  additionalProperties: true
                  description: "The whole pillar. Absent: compiled from the pillar roots."
                pillar_override:
                  type: object
                  additionalProperties: true
                  description: Merged over the pillar, like `pillar=` on Salt's command line.
                opts:
                  type: object
                  additionalProperties: true
                  description: Merged over the minion's default options.
                withheld_opts:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: An option's name.
                  description: Options that the minion has and `opts` lacks. A template that reads
                    one fails.
                overridden:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: "`module.function`, or a whole module."
                  description: Built-in functions that the minion's own modules replace. Their
                    calls need an answer.
                answers:
                  type: array
                  items:
                    $ref: "#/components/schemas/Answer"
                  description: Results for the functions that need the minion.
                on_unanswered:
                  type: string
                  enum:
                    - fail
                    - unknown
                  description: "What a call with no answer does. Default: `unknown` for `/check`
                    and `/diff`, otherwise `fail`."
                files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the saltenv's files.
                pillar_files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the files of the pillar environment. It
                    needs the scope `pillar`.
                profile:
                  $ref: "#/components/schemas/Profile"
                now:
                  anyOf:
                    - type: string
                      pattern: ^\d{4}-\d\d-\d\d([T
                        ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)?)?$
                      title: an ISO 8601 time, such as 2025-01-31T12:00:00Z
                    - type: number
                      minimum: 0
                      maximum: 253402300799
                  description: "Fixes the clock: an ISO 8601 time, or seconds since 1970."
                seed:
                  anyOf:
                    - type: integer
                    - type: string
                  description: Fixes the random filters.
              additionalProperties: false
            examples:
              The roots as they are:
                value: {}
          application/yaml:
            schema: *a12
            examples:
              The roots as they are:
                value: |
                  {}
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ProjectUnusedReply"
            application/yaml:
              schema:
                $ref: "#/components/schemas/ProjectUnusedReply"
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /diff:
    post:
      operationId: diff
      summary: Show what a change does to which minions
      tags:
        - Fleets
      description: >-
        Compares two saltenvs, revisions, pillars or profiles. `Accept:
        text/markdown` gives a comment for a pull request.


        A token needs the scope `render`.
      requestBody:
        required: true
        content:
          application/json:
            schema: &a13
              type: object
              required:
                - from
                - to
              properties:
                from:
                  type: object
                  additionalProperties: true
                  description: "The old side: fields laid over `request`, such as `saltenv`,
                    `revision` or `pillar`."
                to:
                  type: object
                  additionalProperties: true
                  description: The new side, in the same way.
                request:
                  type: object
                  additionalProperties: true
                  description: The fields of `/states` that the sides and the minions share.
                minions:
                  type: array
                  items:
                    type: object
                    additionalProperties: true
                    description: Fields laid over `request`, such as `id` and `grains`.
                  maxItems: 10000
                target:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "In place of `minions`: a compound target over the inventory, such
                    as `web* and G@os:Debian`."
                mask:
                  type: string
                  enum:
                    - all
                    - secrets
                    - none
                  description: "Which of the pillar's values show as `***`. Default: the setting
                    `mask`, which is `all` unless it is changed."
                show_pillar:
                  type: boolean
                  description: Shows the pillar's values in the changes, but not in errors. `mask`
                    overrides it.
              additionalProperties: false
            examples:
              An edited file:
                value:
                  from: {}
                  to:
                    files:
                      chrony/osfamilymap.yaml: |
                        Debian:
                          service: chrony
                          config: /etc/chrony/chrony.conf
                  minions:
                    - id: web1
                      platform: debian-12
                    - id: web2
                      platform: debian-12
                    - id: db1
                      platform: rocky-9
              Another pillar, unmasked:
                value:
                  request:
                    sls:
                      - chrony.config
                  from: {}
                  to:
                    pillar_override:
                      chrony:
                        servers:
                          - ntp3.example.com
                  minions:
                    - id: web1
                      platform: debian-12
                    - id: web2
                      platform: debian-12
                    - id: db1
                      platform: rocky-9
                  show_pillar: true
          application/yaml:
            schema: *a13
            examples:
              An edited file:
                value: |
                  from: {}
                  to:
                    files:
                      chrony/osfamilymap.yaml: |
                        Debian:
                          service: chrony
                          config: /etc/chrony/chrony.conf
                  minions:
                  - id: web1
                    platform: debian-12
                  - id: web2
                    platform: debian-12
                  - id: db1
                    platform: rocky-9
              Another pillar, unmasked:
                value: |
                  request:
                    sls:
                    - chrony.config
                  from: {}
                  to:
                    pillar_override:
                      chrony:
                        servers:
                        - ntp3.example.com
                  minions:
                  - id: web1
                    platform: debian-12
                  - id: web2
                    platform: debian-12
                  - id: db1
                    platform: rocky-9
                  show_pillar: true
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DiffReply"
            application/yaml:
              schema:
                $ref: "#/components/schemas/DiffReply"
            text/markdown:
              schema:
                type: string
                description: At most 60,000 bytes.
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /upgrade:
    post:
      operationId: upgrade
      summary: Show what another release of Salt does to which minions
      tags:
        - Fleets
      description: >-
        What fails, which modules are gone, what renders differently, and which
        states change their order.


        A token needs the scope `render`.
      requestBody:
        required: true
        content:
          application/json:
            schema: &a14
              type: object
              required:
                - to
              properties:
                from:
                  $ref: "#/components/schemas/Release"
                to:
                  $ref: "#/components/schemas/Release"
                request:
                  type: object
                  additionalProperties: true
                  description: The fields of `/states` that the sides and the minions share.
                minions:
                  type: array
                  items:
                    type: object
                    additionalProperties: true
                    description: Fields laid over `request`, such as `id` and `grains`.
                  maxItems: 10000
                target:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "In place of `minions`: a compound target over the inventory, such
                    as `web* and G@os:Debian`."
                mask:
                  type: string
                  enum:
                    - all
                    - secrets
                    - none
                  description: "Which of the pillar's values show as `***`. Default: the setting
                    `mask`, which is `all` unless it is changed."
                show_pillar:
                  type: boolean
                  description: Shows the pillar's values in the changes, but not in errors. `mask`
                    overrides it.
              additionalProperties: false
            examples:
              A state that leaves the core:
                value:
                  from: "3006"
                  to: "3008"
                  request:
                    sls:
                      - db
                    files:
                      db.sls: |
                        app:
                          mysql_user.present:
                            - host: localhost
                  minions:
                    - id: web1
                      platform: debian-12
                    - id: web2
                      platform: debian-12
                    - id: db1
                      platform: rocky-9
          application/yaml:
            schema: *a14
            examples:
              A state that leaves the core:
                value: |
                  from: '3006'
                  to: '3008'
                  request:
                    sls:
                    - db
                    files:
                      db.sls: |
                        app:
                          mysql_user.present:
                            - host: localhost
                  minions:
                  - id: web1
                    platform: debian-12
                  - id: web2
                    platform: debian-12
                  - id: db1
                    platform: rocky-9
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/UpgradeReply"
            application/yaml:
              schema:
                $ref: "#/components/schemas/UpgradeReply"
            text/markdown:
              schema:
                type: string
                description: At most 60,000 bytes.
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /minions:
    get:
      operationId: minions
      summary: List the minions of the inventory
      tags:
        - Fleets
      description: A token needs the scope `pillar`.
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 4096
          in: query
          name: target
          required: false
          description: "A compound target, such as `web* and G@os:Debian`. Absent: all
            minions."
        - schema:
            type: string
            minLength: 1
            maxLength: 4096
          in: query
          name: revision
          required: false
          description: Render from an earlier reply's revision.
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                required:
                  - data
                  - revision
                properties:
                  data:
                    type: array
                    items:
                      type: object
                      required:
                        - id
                      properties:
                        id:
                          type: string
                        platform:
                          type: string
                          description: If the inventory gives it one.
                        osfinger:
                          type: string
                          description: If the inventory has that grain.
                    description: By id. Empty if no inventory is mounted.
                  revision:
                    type: string
                    description: Names the content of the roots. Send it back to render from the
                      same files.
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /variables:
    get:
      operationId: variables
      summary: List the variables that templates get
      tags:
        - Reference
      description: A token needs the scope `render`.
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                required:
                  - data
                properties:
                  data:
                    type: array
                    items:
                      $ref: "#/components/schemas/Variable"
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /functions:
    get:
      operationId: functions
      summary: List the built-in functions, filters and tests
      tags:
        - Reference
      description: A token needs the scope `render`.
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                required:
                  - data
                properties:
                  data:
                    $ref: "#/components/schemas/Functions"
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /platforms:
    get:
      operationId: platforms
      summary: List the built-in platforms
      tags:
        - Reference
      description: A token needs the scope `render`.
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                required:
                  - data
                properties:
                  data:
                    type: object
                    additionalProperties:
                      type: object
                      additionalProperties: true
                    description: Each platform's grains, by its name.
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /sls:
    get:
      operationId: sls
      summary: List the SLS names of a saltenv
      tags:
        - Reference
      description: A token needs the scope `render`.
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 4096
          in: query
          name: saltenv
          required: false
          description: "Default: `base`."
        - schema:
            type: string
            minLength: 1
            maxLength: 4096
          in: query
          name: revision
          required: false
          description: Render from an earlier reply's revision.
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                required:
                  - data
                  - revision
                properties:
                  data:
                    type: array
                    items:
                      type: string
                    description: Sorted.
                  revision:
                    type: string
                    description: Names the content of the roots. Send it back to render from the
                      same files.
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /files:
    get:
      operationId: files
      summary: List or search the mounted files
      tags:
        - Reference
      description: |-
        The pillar's files also need the scope `pillar`.

        A token needs the scope `render`.
      parameters:
        - schema:
            type: string
            enum:
              - states
              - pillar
          in: query
          name: root
          required: false
          description: "Default: `states`."
        - schema:
            type: string
            minLength: 1
            maxLength: 4096
          in: query
          name: saltenv
          required: false
          description: "An environment of that root. Default: `base`, or else its first."
        - schema:
            type: string
            minLength: 1
            maxLength: 4096
          in: query
          name: revision
          required: false
          description: Render from an earlier reply's revision.
        - schema:
            type: string
            minLength: 1
            maxLength: 4096
          in: query
          name: search
          required: false
          description: "Adds `matches`: the lines that hold this text, in any case."
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                required:
                  - data
                  - saltenv
                  - saltenvs
                  - revision
                properties:
                  data:
                    type: array
                    items:
                      type: string
                    description: Every path, sorted.
                  saltenv:
                    type: string
                    description: The environment that was listed.
                  saltenvs:
                    type: array
                    items:
                      type: string
                    description: All environments of that root.
                  matches:
                    type: array
                    items:
                      type: object
                      required:
                        - file
                        - line
                        - text
                      properties:
                        file:
                          type: string
                        line:
                          type: integer
                        text:
                          type: string
                    description: With `search`.
                  complete:
                    type: boolean
                    description: "With `search`: false if it stopped early, at its limit of matches
                      or of text."
                  revision:
                    type: string
                    description: Names the content of the roots. Send it back to render from the
                      same files.
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /file:
    get:
      operationId: file
      summary: Read a mounted file
      tags:
        - Reference
      description: |-
        The pillar's files also need the scope `pillar`.

        A token needs the scope `render`.
      parameters:
        - schema:
            type: string
            minLength: 1
            maxLength: 4096
          example: chrony/map.jinja
          in: query
          name: path
          required: true
          description: Relative to the roots.
        - schema:
            type: string
            enum:
              - states
              - pillar
          in: query
          name: root
          required: false
          description: "Default: `states`."
        - schema:
            type: string
            minLength: 1
            maxLength: 4096
          in: query
          name: saltenv
          required: false
          description: "An environment of that root. Default: `base`, or else its first."
        - schema:
            type: string
            minLength: 1
            maxLength: 4096
          in: query
          name: revision
          required: false
          description: Render from an earlier reply's revision.
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                required:
                  - text
                  - revision
                properties:
                  text:
                    type: string
                    description: As it is stored.
                  revision:
                    type: string
                    description: Names the content of the roots. Send it back to render from the
                      same files.
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /project/roles:
    post:
      operationId: projectRoles
      summary: Tell what each file of the states is for
      tags:
        - Reference
      description: A token needs the scope `render`.
      requestBody:
        required: true
        content:
          application/json:
            schema: &a15
              type: object
              properties:
                saltenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Default: `base`."
                revision:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: Render from an earlier reply's revision.
                files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the saltenv's files.
              additionalProperties: false
            examples:
              The roots as they are:
                value: {}
          application/yaml:
            schema: *a15
            examples:
              The roots as they are:
                value: |
                  {}
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ProjectRolesReply"
            application/yaml:
              schema:
                $ref: "#/components/schemas/ProjectRolesReply"
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /project/hover:
    post:
      operationId: projectHover
      summary: Give the value of the expression at a place, and what set it
      tags:
        - Editors
      description: >-
        The file is seen in `render` or `map` if that loads it and has its
        variables, else in the run of `sls`, and else on its own.


        A token needs the scope `render`.
      requestBody:
        required: true
        content:
          application/json:
            schema: &a16
              type: object
              required:
                - file
                - line
                - column
              properties:
                file:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: Its path in the roots, or in `files` or `pillar_files`.
                root:
                  type: string
                  enum:
                    - states
                    - pillar
                  description: "Default: `states`. `pillar` needs that scope."
                line:
                  type: integer
                  description: From 1.
                  minimum: 1
                  maximum: 2147483648
                column:
                  type: integer
                  description: It counts UTF-16 units from 1, and leaves out a byte order mark.
                  minimum: 1
                  maximum: 2147483648
                render:
                  type: object
                  properties:
                    sls:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: An SLS name, such as `chrony.config`.
                    path:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: The path of a file template in the roots.
                    from_sls:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: "With `path`: the SLS whose path variables the file gets."
                    context:
                      type: object
                      additionalProperties: true
                      description: More variables.
                    unknown:
                      type: array
                      items:
                        type: string
                        minLength: 1
                        maxLength: 4096
                        description: A colon path, such as `vm:ip`.
                      description: The parts of `context` that are not known yet. Whatever depends on
                        them prints `<computed>`.
                    renderer:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: An engine (`jinja`, `liquid`, `hcl` or `go`), or a pipe such as
                        `jinja|yaml`.
                  description: The render in which the file is seen, as `/render` names it.
                  additionalProperties: false
                map:
                  type: object
                  required:
                    - path
                  properties:
                    path:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: A map file, or a `.yaml` or `.json` file.
                    from_sls:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: The SLS that imports it.
                  description: "In place of `render`: the map in which the file is seen."
                  additionalProperties: false
                mask:
                  type: string
                  enum:
                    - all
                    - secrets
                    - none
                  description: "Which of the pillar's values show as `***`. Default: the setting
                    `mask`, which is `all` unless it is changed."
                sls:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: An SLS name, or a glob.
                  description: "The run in which the file is seen. Absent: the highstate."
                saltenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every saltenv for `/top` and the highstate, otherwise
                    `base`. A commit id works too."
                pillarenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every environment of the pillar roots."
                revision:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: Render from an earlier reply's revision.
                id:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "The minion's id, also `grains.id` and `opts.id`. Default:
                    `grains.id`, else `minion`."
                platform:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: A built-in set of grains from `GET /platforms`. `grains` is merged
                    over it.
                grains:
                  type: object
                  additionalProperties: true
                  description: The minion's grains.
                pillar:
                  type: object
                  additionalProperties: true
                  description: "The whole pillar. Absent: compiled from the pillar roots."
                pillar_override:
                  type: object
                  additionalProperties: true
                  description: Merged over the pillar, like `pillar=` on Salt's command line.
                opts:
                  type: object
                  additionalProperties: true
                  description: Merged over the minion's default options.
                withheld_opts:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: An option's name.
                  description: Options that the minion has and `opts` lacks. A template that reads
                    one fails.
                overridden:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: "`module.function`, or a whole module."
                  description: Built-in functions that the minion's own modules replace. Their
                    calls need an answer.
                answers:
                  type: array
                  items:
                    $ref: "#/components/schemas/Answer"
                  description: Results for the functions that need the minion.
                on_unanswered:
                  type: string
                  enum:
                    - fail
                    - unknown
                  description: "What a call with no answer does. Default: `unknown` for `/check`
                    and `/diff`, otherwise `fail`."
                files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the saltenv's files.
                pillar_files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the files of the pillar environment. It
                    needs the scope `pillar`.
                profile:
                  $ref: "#/components/schemas/Profile"
                now:
                  anyOf:
                    - type: string
                      pattern: ^\d{4}-\d\d-\d\d([T
                        ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)?)?$
                      title: an ISO 8601 time, such as 2025-01-31T12:00:00Z
                    - type: number
                      minimum: 0
                      maximum: 253402300799
                  description: "Fixes the clock: an ISO 8601 time, or seconds since 1970."
                seed:
                  anyOf:
                    - type: integer
                    - type: string
                  description: Fixes the random filters.
                cache:
                  type: boolean
                  description: "`false` neither reads nor writes the result cache."
              additionalProperties: false
            examples:
              A key of a map, in an unsaved file:
                value:
                  file: motd.sls
                  line: 4
                  column: 27
                  files:
                    motd.sls: |
                      {% from 'chrony/map.jinja' import chrony %}
                      motd:
                        file.managed:
                          - contents: {{ chrony.service }}
                  sls:
                    - motd
                  id: web1
                  platform: debian-12
              A state's function:
                value:
                  file: motd.sls
                  line: 3
                  column: 5
                  files:
                    motd.sls: |
                      {% from 'chrony/map.jinja' import chrony %}
                      motd:
                        file.managed:
                          - contents: {{ chrony.service }}
                  sls:
                    - motd
                  id: web1
                  platform: debian-12
          application/yaml:
            schema: *a16
            examples:
              A key of a map, in an unsaved file:
                value: |
                  file: motd.sls
                  line: 4
                  column: 27
                  files:
                    motd.sls: |
                      {% from 'chrony/map.jinja' import chrony %}
                      motd:
                        file.managed:
                          - contents: {{ chrony.service }}
                  sls:
                  - motd
                  id: web1
                  platform: debian-12
              A state's function:
                value: |
                  file: motd.sls
                  line: 3
                  column: 5
                  files:
                    motd.sls: |
                      {% from 'chrony/map.jinja' import chrony %}
                      motd:
                        file.managed:
                          - contents: {{ chrony.service }}
                  sls:
                  - motd
                  id: web1
                  platform: debian-12
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ProjectHoverReply"
            application/yaml:
              schema:
                $ref: "#/components/schemas/ProjectHoverReply"
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /project/completions:
    post:
      operationId: projectCompletions
      summary: List what may be typed at a place
      tags:
        - Editors
      description: |-
        The file need not parse.

        A token needs the scope `render`.
      requestBody:
        required: true
        content:
          application/json:
            schema: &a17
              type: object
              required:
                - file
                - line
                - column
              properties:
                file:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: Its path in the roots, or in `files` or `pillar_files`.
                root:
                  type: string
                  enum:
                    - states
                    - pillar
                  description: "Default: `states`. `pillar` needs that scope."
                line:
                  type: integer
                  description: From 1.
                  minimum: 1
                  maximum: 2147483648
                column:
                  type: integer
                  description: It counts UTF-16 units from 1, and leaves out a byte order mark.
                  minimum: 1
                  maximum: 2147483648
                render:
                  type: object
                  properties:
                    sls:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: An SLS name, such as `chrony.config`.
                    path:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: The path of a file template in the roots.
                    from_sls:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: "With `path`: the SLS whose path variables the file gets."
                    context:
                      type: object
                      additionalProperties: true
                      description: More variables.
                    unknown:
                      type: array
                      items:
                        type: string
                        minLength: 1
                        maxLength: 4096
                        description: A colon path, such as `vm:ip`.
                      description: The parts of `context` that are not known yet. Whatever depends on
                        them prints `<computed>`.
                    renderer:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: An engine (`jinja`, `liquid`, `hcl` or `go`), or a pipe such as
                        `jinja|yaml`.
                  description: The render in which the file is seen, as `/render` names it.
                  additionalProperties: false
                map:
                  type: object
                  required:
                    - path
                  properties:
                    path:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: A map file, or a `.yaml` or `.json` file.
                    from_sls:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: The SLS that imports it.
                  description: "In place of `render`: the map in which the file is seen."
                  additionalProperties: false
                mask:
                  type: string
                  enum:
                    - all
                    - secrets
                    - none
                  description: "Which of the pillar's values show as `***`. Default: the setting
                    `mask`, which is `all` unless it is changed."
                sls:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: An SLS name, or a glob.
                  description: "The run in which the file is seen. Absent: the highstate."
                saltenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every saltenv for `/top` and the highstate, otherwise
                    `base`. A commit id works too."
                pillarenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every environment of the pillar roots."
                revision:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: Render from an earlier reply's revision.
                id:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "The minion's id, also `grains.id` and `opts.id`. Default:
                    `grains.id`, else `minion`."
                platform:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: A built-in set of grains from `GET /platforms`. `grains` is merged
                    over it.
                grains:
                  type: object
                  additionalProperties: true
                  description: The minion's grains.
                pillar:
                  type: object
                  additionalProperties: true
                  description: "The whole pillar. Absent: compiled from the pillar roots."
                pillar_override:
                  type: object
                  additionalProperties: true
                  description: Merged over the pillar, like `pillar=` on Salt's command line.
                opts:
                  type: object
                  additionalProperties: true
                  description: Merged over the minion's default options.
                withheld_opts:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: An option's name.
                  description: Options that the minion has and `opts` lacks. A template that reads
                    one fails.
                overridden:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: "`module.function`, or a whole module."
                  description: Built-in functions that the minion's own modules replace. Their
                    calls need an answer.
                answers:
                  type: array
                  items:
                    $ref: "#/components/schemas/Answer"
                  description: Results for the functions that need the minion.
                on_unanswered:
                  type: string
                  enum:
                    - fail
                    - unknown
                  description: "What a call with no answer does. Default: `unknown` for `/check`
                    and `/diff`, otherwise `fail`."
                files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the saltenv's files.
                pillar_files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the files of the pillar environment. It
                    needs the scope `pillar`.
                profile:
                  $ref: "#/components/schemas/Profile"
                now:
                  anyOf:
                    - type: string
                      pattern: ^\d{4}-\d\d-\d\d([T
                        ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)?)?$
                      title: an ISO 8601 time, such as 2025-01-31T12:00:00Z
                    - type: number
                      minimum: 0
                      maximum: 253402300799
                  description: "Fixes the clock: an ISO 8601 time, or seconds since 1970."
                seed:
                  anyOf:
                    - type: integer
                    - type: string
                  description: Fixes the random filters.
                cache:
                  type: boolean
                  description: "`false` neither reads nor writes the result cache."
              additionalProperties: false
            examples:
              A map's keys:
                value:
                  file: motd.sls
                  line: 4
                  column: 27
                  files:
                    motd.sls: |
                      {% from 'chrony/map.jinja' import chrony %}
                      motd:
                        file.managed:
                          - contents: {{ chrony.service }}
                  sls:
                    - motd
                  id: web1
                  platform: debian-12
          application/yaml:
            schema: *a17
            examples:
              A map's keys:
                value: |
                  file: motd.sls
                  line: 4
                  column: 27
                  files:
                    motd.sls: |
                      {% from 'chrony/map.jinja' import chrony %}
                      motd:
                        file.managed:
                          - contents: {{ chrony.service }}
                  sls:
                  - motd
                  id: web1
                  platform: debian-12
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ProjectCompletionsReply"
            application/yaml:
              schema:
                $ref: "#/components/schemas/ProjectCompletionsReply"
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /project/definitions:
    post:
      operationId: projectDefinitions
      summary: Find where the thing at a place is declared
      tags:
        - Editors
      description: |-
        For a value, that is the line that won for the minion.

        A token needs the scope `render`.
      requestBody:
        required: true
        content:
          application/json:
            schema: &a18
              type: object
              required:
                - file
                - line
                - column
              properties:
                file:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: Its path in the roots, or in `files` or `pillar_files`.
                root:
                  type: string
                  enum:
                    - states
                    - pillar
                  description: "Default: `states`. `pillar` needs that scope."
                line:
                  type: integer
                  description: From 1.
                  minimum: 1
                  maximum: 2147483648
                column:
                  type: integer
                  description: It counts UTF-16 units from 1, and leaves out a byte order mark.
                  minimum: 1
                  maximum: 2147483648
                render:
                  type: object
                  properties:
                    sls:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: An SLS name, such as `chrony.config`.
                    path:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: The path of a file template in the roots.
                    from_sls:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: "With `path`: the SLS whose path variables the file gets."
                    context:
                      type: object
                      additionalProperties: true
                      description: More variables.
                    unknown:
                      type: array
                      items:
                        type: string
                        minLength: 1
                        maxLength: 4096
                        description: A colon path, such as `vm:ip`.
                      description: The parts of `context` that are not known yet. Whatever depends on
                        them prints `<computed>`.
                    renderer:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: An engine (`jinja`, `liquid`, `hcl` or `go`), or a pipe such as
                        `jinja|yaml`.
                  description: The render in which the file is seen, as `/render` names it.
                  additionalProperties: false
                map:
                  type: object
                  required:
                    - path
                  properties:
                    path:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: A map file, or a `.yaml` or `.json` file.
                    from_sls:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: The SLS that imports it.
                  description: "In place of `render`: the map in which the file is seen."
                  additionalProperties: false
                mask:
                  type: string
                  enum:
                    - all
                    - secrets
                    - none
                  description: "Which of the pillar's values show as `***`. Default: the setting
                    `mask`, which is `all` unless it is changed."
                sls:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: An SLS name, or a glob.
                  description: "The run in which the file is seen. Absent: the highstate."
                saltenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every saltenv for `/top` and the highstate, otherwise
                    `base`. A commit id works too."
                pillarenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every environment of the pillar roots."
                revision:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: Render from an earlier reply's revision.
                id:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "The minion's id, also `grains.id` and `opts.id`. Default:
                    `grains.id`, else `minion`."
                platform:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: A built-in set of grains from `GET /platforms`. `grains` is merged
                    over it.
                grains:
                  type: object
                  additionalProperties: true
                  description: The minion's grains.
                pillar:
                  type: object
                  additionalProperties: true
                  description: "The whole pillar. Absent: compiled from the pillar roots."
                pillar_override:
                  type: object
                  additionalProperties: true
                  description: Merged over the pillar, like `pillar=` on Salt's command line.
                opts:
                  type: object
                  additionalProperties: true
                  description: Merged over the minion's default options.
                withheld_opts:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: An option's name.
                  description: Options that the minion has and `opts` lacks. A template that reads
                    one fails.
                overridden:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: "`module.function`, or a whole module."
                  description: Built-in functions that the minion's own modules replace. Their
                    calls need an answer.
                answers:
                  type: array
                  items:
                    $ref: "#/components/schemas/Answer"
                  description: Results for the functions that need the minion.
                on_unanswered:
                  type: string
                  enum:
                    - fail
                    - unknown
                  description: "What a call with no answer does. Default: `unknown` for `/check`
                    and `/diff`, otherwise `fail`."
                files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the saltenv's files.
                pillar_files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the files of the pillar environment. It
                    needs the scope `pillar`.
                profile:
                  $ref: "#/components/schemas/Profile"
                now:
                  anyOf:
                    - type: string
                      pattern: ^\d{4}-\d\d-\d\d([T
                        ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)?)?$
                      title: an ISO 8601 time, such as 2025-01-31T12:00:00Z
                    - type: number
                      minimum: 0
                      maximum: 253402300799
                  description: "Fixes the clock: an ISO 8601 time, or seconds since 1970."
                seed:
                  anyOf:
                    - type: integer
                    - type: string
                  description: Fixes the random filters.
                cache:
                  type: boolean
                  description: "`false` neither reads nor writes the result cache."
              additionalProperties: false
            examples:
              A key of a map:
                value:
                  file: motd.sls
                  line: 4
                  column: 27
                  files:
                    motd.sls: |
                      {% from 'chrony/map.jinja' import chrony %}
                      motd:
                        file.managed:
                          - contents: {{ chrony.service }}
                  sls:
                    - motd
                  id: web1
                  platform: debian-12
          application/yaml:
            schema: *a18
            examples:
              A key of a map:
                value: |
                  file: motd.sls
                  line: 4
                  column: 27
                  files:
                    motd.sls: |
                      {% from 'chrony/map.jinja' import chrony %}
                      motd:
                        file.managed:
                          - contents: {{ chrony.service }}
                  sls:
                  - motd
                  id: web1
                  platform: debian-12
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ProjectDefinitionsReply"
            application/yaml:
              schema:
                $ref: "#/components/schemas/ProjectDefinitionsReply"
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /project/references:
    post:
      operationId: projectReferences
      summary: List the uses of the thing at a place
      tags:
        - Editors
      description: >-
        A computed name counts as this minion computes it. `/project/refs` asks
        the whole fleet.


        A token needs the scope `render`.
      requestBody:
        required: true
        content:
          application/json:
            schema: &a19
              type: object
              required:
                - file
                - line
                - column
              properties:
                file:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: Its path in the roots, or in `files` or `pillar_files`.
                root:
                  type: string
                  enum:
                    - states
                    - pillar
                  description: "Default: `states`. `pillar` needs that scope."
                line:
                  type: integer
                  description: From 1.
                  minimum: 1
                  maximum: 2147483648
                column:
                  type: integer
                  description: It counts UTF-16 units from 1, and leaves out a byte order mark.
                  minimum: 1
                  maximum: 2147483648
                render:
                  type: object
                  properties:
                    sls:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: An SLS name, such as `chrony.config`.
                    path:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: The path of a file template in the roots.
                    from_sls:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: "With `path`: the SLS whose path variables the file gets."
                    context:
                      type: object
                      additionalProperties: true
                      description: More variables.
                    unknown:
                      type: array
                      items:
                        type: string
                        minLength: 1
                        maxLength: 4096
                        description: A colon path, such as `vm:ip`.
                      description: The parts of `context` that are not known yet. Whatever depends on
                        them prints `<computed>`.
                    renderer:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: An engine (`jinja`, `liquid`, `hcl` or `go`), or a pipe such as
                        `jinja|yaml`.
                  description: The render in which the file is seen, as `/render` names it.
                  additionalProperties: false
                map:
                  type: object
                  required:
                    - path
                  properties:
                    path:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: A map file, or a `.yaml` or `.json` file.
                    from_sls:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: The SLS that imports it.
                  description: "In place of `render`: the map in which the file is seen."
                  additionalProperties: false
                mask:
                  type: string
                  enum:
                    - all
                    - secrets
                    - none
                  description: "Which of the pillar's values show as `***`. Default: the setting
                    `mask`, which is `all` unless it is changed."
                sls:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: An SLS name, or a glob.
                  description: "The run in which the file is seen. Absent: the highstate."
                saltenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every saltenv for `/top` and the highstate, otherwise
                    `base`. A commit id works too."
                pillarenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every environment of the pillar roots."
                revision:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: Render from an earlier reply's revision.
                id:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "The minion's id, also `grains.id` and `opts.id`. Default:
                    `grains.id`, else `minion`."
                platform:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: A built-in set of grains from `GET /platforms`. `grains` is merged
                    over it.
                grains:
                  type: object
                  additionalProperties: true
                  description: The minion's grains.
                pillar:
                  type: object
                  additionalProperties: true
                  description: "The whole pillar. Absent: compiled from the pillar roots."
                pillar_override:
                  type: object
                  additionalProperties: true
                  description: Merged over the pillar, like `pillar=` on Salt's command line.
                opts:
                  type: object
                  additionalProperties: true
                  description: Merged over the minion's default options.
                withheld_opts:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: An option's name.
                  description: Options that the minion has and `opts` lacks. A template that reads
                    one fails.
                overridden:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: "`module.function`, or a whole module."
                  description: Built-in functions that the minion's own modules replace. Their
                    calls need an answer.
                answers:
                  type: array
                  items:
                    $ref: "#/components/schemas/Answer"
                  description: Results for the functions that need the minion.
                on_unanswered:
                  type: string
                  enum:
                    - fail
                    - unknown
                  description: "What a call with no answer does. Default: `unknown` for `/check`
                    and `/diff`, otherwise `fail`."
                files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the saltenv's files.
                pillar_files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the files of the pillar environment. It
                    needs the scope `pillar`.
                profile:
                  $ref: "#/components/schemas/Profile"
                now:
                  anyOf:
                    - type: string
                      pattern: ^\d{4}-\d\d-\d\d([T
                        ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)?)?$
                      title: an ISO 8601 time, such as 2025-01-31T12:00:00Z
                    - type: number
                      minimum: 0
                      maximum: 253402300799
                  description: "Fixes the clock: an ISO 8601 time, or seconds since 1970."
                seed:
                  anyOf:
                    - type: integer
                    - type: string
                  description: Fixes the random filters.
                cache:
                  type: boolean
                  description: "`false` neither reads nor writes the result cache."
              additionalProperties: false
            examples:
              A state's ID:
                value:
                  file: chrony/config.sls
                  line: 7
                  column: 1
                  id: web1
                  platform: debian-12
          application/yaml:
            schema: *a19
            examples:
              A state's ID:
                value: |
                  file: chrony/config.sls
                  line: 7
                  column: 1
                  id: web1
                  platform: debian-12
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ProjectReferencesReply"
            application/yaml:
              schema:
                $ref: "#/components/schemas/ProjectReferencesReply"
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /project/fixes:
    post:
      operationId: projectFixes
      summary: List the edits that mend or silence a file's findings
      tags:
        - Editors
      description: A token needs the scope `render`.
      requestBody:
        required: true
        content:
          application/json:
            schema: &a20
              type: object
              required:
                - file
              properties:
                file:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: Its path in the roots, or in `files` or `pillar_files`.
                root:
                  type: string
                  enum:
                    - states
                    - pillar
                  description: "Default: `states`. `pillar` needs that scope."
                render:
                  type: object
                  properties:
                    sls:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: An SLS name, such as `chrony.config`.
                    path:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: The path of a file template in the roots.
                    from_sls:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: "With `path`: the SLS whose path variables the file gets."
                    context:
                      type: object
                      additionalProperties: true
                      description: More variables.
                    unknown:
                      type: array
                      items:
                        type: string
                        minLength: 1
                        maxLength: 4096
                        description: A colon path, such as `vm:ip`.
                      description: The parts of `context` that are not known yet. Whatever depends on
                        them prints `<computed>`.
                    renderer:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: An engine (`jinja`, `liquid`, `hcl` or `go`), or a pipe such as
                        `jinja|yaml`.
                  description: The render in which the file is seen, as `/render` names it.
                  additionalProperties: false
                map:
                  type: object
                  required:
                    - path
                  properties:
                    path:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: A map file, or a `.yaml` or `.json` file.
                    from_sls:
                      type: string
                      minLength: 1
                      maxLength: 4096
                      description: The SLS that imports it.
                  description: "In place of `render`: the map in which the file is seen."
                  additionalProperties: false
                mask:
                  type: string
                  enum:
                    - all
                    - secrets
                    - none
                  description: "Which of the pillar's values show as `***`. Default: the setting
                    `mask`, which is `all` unless it is changed."
                sls:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: An SLS name, or a glob.
                  description: "The run in which the file is seen. Absent: the highstate."
                saltenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every saltenv for `/top` and the highstate, otherwise
                    `base`. A commit id works too."
                pillarenv:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "Absent: every environment of the pillar roots."
                revision:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: Render from an earlier reply's revision.
                id:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: "The minion's id, also `grains.id` and `opts.id`. Default:
                    `grains.id`, else `minion`."
                platform:
                  type: string
                  minLength: 1
                  maxLength: 4096
                  description: A built-in set of grains from `GET /platforms`. `grains` is merged
                    over it.
                grains:
                  type: object
                  additionalProperties: true
                  description: The minion's grains.
                pillar:
                  type: object
                  additionalProperties: true
                  description: "The whole pillar. Absent: compiled from the pillar roots."
                pillar_override:
                  type: object
                  additionalProperties: true
                  description: Merged over the pillar, like `pillar=` on Salt's command line.
                opts:
                  type: object
                  additionalProperties: true
                  description: Merged over the minion's default options.
                withheld_opts:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: An option's name.
                  description: Options that the minion has and `opts` lacks. A template that reads
                    one fails.
                overridden:
                  type: array
                  items:
                    type: string
                    minLength: 1
                    maxLength: 4096
                    description: "`module.function`, or a whole module."
                  description: Built-in functions that the minion's own modules replace. Their
                    calls need an answer.
                answers:
                  type: array
                  items:
                    $ref: "#/components/schemas/Answer"
                  description: Results for the functions that need the minion.
                on_unanswered:
                  type: string
                  enum:
                    - fail
                    - unknown
                  description: "What a call with no answer does. Default: `unknown` for `/check`
                    and `/diff`, otherwise `fail`."
                files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the saltenv's files.
                pillar_files:
                  type: object
                  additionalProperties:
                    type: string
                  description: Texts by path, laid over the files of the pillar environment. It
                    needs the scope `pillar`.
                profile:
                  $ref: "#/components/schemas/Profile"
                now:
                  anyOf:
                    - type: string
                      pattern: ^\d{4}-\d\d-\d\d([T
                        ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)?)?$
                      title: an ISO 8601 time, such as 2025-01-31T12:00:00Z
                    - type: number
                      minimum: 0
                      maximum: 253402300799
                  description: "Fixes the clock: an ISO 8601 time, or seconds since 1970."
                seed:
                  anyOf:
                    - type: integer
                    - type: string
                  description: Fixes the random filters.
                cache:
                  type: boolean
                  description: "`false` neither reads nor writes the result cache."
              additionalProperties: false
            examples:
              A misspelt grain:
                value:
                  file: motd.sls
                  files:
                    motd.sls: |
                      motd:
                        test.nop:
                          - name: {{ grains.os_famly }}
                  sls:
                    - motd
                  id: web1
                  platform: debian-12
          application/yaml:
            schema: *a20
            examples:
              A misspelt grain:
                value: |
                  file: motd.sls
                  files:
                    motd.sls: |
                      motd:
                        test.nop:
                          - name: {{ grains.os_famly }}
                  sls:
                  - motd
                  id: web1
                  platform: debian-12
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ProjectFixesReply"
            application/yaml:
              schema:
                $ref: "#/components/schemas/ProjectFixesReply"
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /roots:
    get:
      operationId: roots
      summary: List the mounts, with their revisions and problems
      tags:
        - Operations
      description: A token needs the scope `admin`.
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/RootsReply"
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /roots/refresh:
    post:
      operationId: refresh
      summary: Read every root again
      tags:
        - Operations
      description: >-
        Answers once the new revision serves. A remote that is down shows as its
        `error`. With `webhook_secret`, `X-Hub-Signature-256` or
        `X-Gitlab-Token` stands for the token.


        A token needs the scope `admin`.
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/RootsReply"
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /healthz:
    get:
      operationId: healthz
      summary: Say that the server runs
      tags:
        - Operations
      description: It needs no token.
      security: []
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                required:
                  - status
                properties:
                  status:
                    type: string
                    enum:
                      - ok
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /readyz:
    get:
      operationId: readyz
      summary: Say whether it can render
      tags:
        - Operations
      description: It needs no token.
      security: []
      responses:
        "200":
          description: Success.
          content:
            application/json:
              schema:
                type: object
                required:
                  - status
                properties:
                  status:
                    type: string
                    enum:
                      - ok
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /metrics:
    get:
      operationId: metrics
      summary: Give metrics for Prometheus
      tags:
        - Operations
      description: A token needs the scope `admin`.
      security:
        - bearer: []
        - {}
      responses:
        "200":
          description: Success.
          content:
            text/plain:
              schema:
                type: string
                description: Prometheus's text format.
        default:
          description: The form of a failure. This is a sample, and not the reply to your
            request.
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
tags:
  - name: Templates
    description: One file, its values and its variables.
  - name: Trees
    description: What one minion would run.
  - name: Fleets
    description: Many minions in one request.
  - name: Editors
    description: The language server's help, for one minion and your unsaved texts.
  - name: Reference
    description: What templates can use.
  - name: Operations
    description: Roots, probes and metrics.
