# Each of these fails, on behaviour of the framework itself. README.md says what each needs.
guards:
  web: {form: /login, user_field: email, password_field: password}
csrf: {cookie: XSRF-TOKEN, header: X-XSRF-TOKEN}
actors:
  ana:
    login: {user: ana@example.test, password: password}
    headers: &json {Accept: application/json}
  ben:
    login: {user: ben@example.test, password: password}
    headers: *json
set_up:
  log_in: [ana, ben]
invariants:
  - name: no failed jobs
    sql: SELECT id, substr(exception, 1, 100) AS why FROM failed_jobs

journeys:
  job for deleted model:
    steps:
      enrol: {repeat: 1..2, as: ana, post: /enrol, expect: 201}
      work one job:
        repeat: 1..3
        if: SELECT 1 FROM jobs
        command: &work ./with-laravel.sh {db} {dir:sessions} {dir:cache} artisan queue:work --once --sleep=0
      delete:
        after: enrol
        draw:
          device: SELECT id FROM devices ORDER BY id
        as: ana
        delete: /devices/$device.id

  updateOrCreate:
    steps:
      register twice:
        racing:
          table: devices
          request: &register {as: ana, post: /devices, json: {uuid: u, info: i}}
          competitor: {<<: *register, as: ben}
    invariants:
      - {unique: devices, by: uuid}

  session race:
    steps:
      two ajax calls:
        as: ana
        do:
          - racing: {table: sessions, request: {post: /cart/a}, competitor: {post: /cart/b}}
          - get: /cart
            expect: {json: {/n: 2}}

  job before commit:
    steps:
      enrol while the worker runs:
        racing:
          table: accounts
          request: {as: ana, post: /enrol}
          competitor: {command: *work}
          patience: 5s
