openapi: 3.1.0
info:
  title: turnfold
  version: "1"
  description: >-
    Live matches, a leaderboard that counts only proved results, and a service that makes the proofs.
    Any route but /healthz can answer 429, with Retry-After. Any write can answer 507, and should then be repeated later.
paths:
  /healthz:
    get:
      operationId: health
      responses:
        "200": {description: The server can store results.}
        "507": {$ref: "#/components/responses/Refusal"}
  /metrics:
    get:
      operationId: metrics
      responses:
        "200": {description: Prometheus metrics., content: {text/plain: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/openapi.yaml:
    get:
      operationId: describe
      responses:
        "200": {description: This file., content: {application/yaml: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/keys:
    get:
      operationId: verifyingKeys
      responses:
        "200": {description: The verifying keys as `turnfold keys export` writes them., content: {application/json: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/keys/{digest}:
    get:
      operationId: provingKey
      parameters:
        - {name: digest, in: path, required: true, description: A proving_key_digest from /v1/keys., schema: {$ref: "#/components/schemas/Hex"}}
        - {name: Range, in: header, schema: {type: string}}
      responses:
        "200": {description: The proving key., content: {application/octet-stream: {}}}
        "206": {description: A range of it., content: {application/octet-stream: {}}}
        "416": {description: The key has no such range.}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/competitions:
    get:
      operationId: listCompetitions
      responses:
        "200": {description: "Newest first, with empty rosters.", content: {application/json: {schema: {$ref: "#/components/schemas/CompetitionList"}}}}
        default: {$ref: "#/components/responses/Refusal"}
    post:
      operationId: createCompetition
      description: Waits while the server makes any keys that the terms need.
      security: [admin: []]
      requestBody:
        required: true
        content: {application/json: {schema: {allOf: [$ref: "#/components/schemas/Terms"], required: [id, game]}}}
      responses:
        "201": {$ref: "#/components/responses/Competition"}
        "409": {$ref: "#/components/responses/Refusal"}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/competitions/{id}:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      operationId: getCompetition
      responses:
        "200": {$ref: "#/components/responses/Competition"}
        default: {$ref: "#/components/responses/Refusal"}
    patch:
      operationId: amendCompetition
      description: >-
        Replaces the fields that are given, and clears those that are null. The id and the game cannot change.
        Waits while the server makes any keys that merged_proofs needs.
      security: [admin: []]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Terms"}}}
      responses:
        "200": {$ref: "#/components/responses/Competition"}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/competitions/{id}/proofs:
    parameters: [$ref: "#/components/parameters/id"]
    post:
      operationId: submitProof
      requestBody: {required: true, description: "The proof file of a game or a tournament, flat or merged.", content: {application/json: {}}}
      responses:
        "201": {description: "A match is newly counted, and on disk.", content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}
        "200": {description: "None is new, and one already counts.", content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}
        "409": {$ref: "#/components/responses/Refusal", description: "The match has another winner, or is suspended. The proof is kept as evidence."}
        "422": {$ref: "#/components/responses/Refusal", description: "The proof is invalid, or the match is not eligible."}
        "413": {$ref: "#/components/responses/Refusal"}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/competitions/{id}/standings:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      operationId: getStandings
      parameters:
        - $ref: "#/components/parameters/limit"
        - {name: offset, in: query, schema: {type: integer, minimum: 0, default: 0}}
        - {name: format, in: query, description: CSV has every row unless a limit is given., schema: {enum: [json, csv]}}
      responses:
        "200": {description: A page of the table., content: {application/json: {schema: {$ref: "#/components/schemas/Standings"}}, text/csv: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/competitions/{id}/players/{key}:
    parameters:
      - $ref: "#/components/parameters/id"
      - {name: key, in: path, required: true, schema: {$ref: "#/components/schemas/Hex"}}
    get:
      operationId: getPlayer
      responses:
        "200": {description: A player's record., content: {application/json: {schema: {$ref: "#/components/schemas/Player"}}}}
        default: {$ref: "#/components/responses/Refusal"}
    put:
      operationId: putPlayer
      description: Adds the player to the roster, or renames one who is on it.
      security: [admin: []]
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [name], properties: {name: {type: string, maxLength: 100}}}}}
      responses:
        "201": {description: The player is new., content: {application/json: {schema: {$ref: "#/components/schemas/Player"}}}}
        "200": {description: The player was on the roster., content: {application/json: {schema: {$ref: "#/components/schemas/Player"}}}}
        default: {$ref: "#/components/responses/Refusal"}
    delete:
      operationId: removePlayer
      description: Takes the player off the roster. Their results go on counting.
      security: [admin: []]
      responses:
        "200": {description: Who was removed., content: {application/json: {schema: {$ref: "#/components/schemas/Entrant"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/competitions/{id}/players/{key}/key:
    parameters:
      - $ref: "#/components/parameters/id"
      - {name: key, in: path, required: true, schema: {$ref: "#/components/schemas/Hex"}}
    put:
      operationId: movePlayer
      description: Gives the player's name, results and spent attempts to a key that has no results. The old key can no longer play.
      security: [admin: []]
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [key], properties: {key: {$ref: "#/components/schemas/Hex"}}}}}
      responses:
        "200": {description: The record under its new key., content: {application/json: {schema: {$ref: "#/components/schemas/Player"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/competitions/{id}/matches:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      operationId: listResults
      parameters:
        - $ref: "#/components/parameters/limit"
        - {name: after, in: query, description: The `next` of the page before., schema: {type: string}}
      responses:
        "200": {description: "Results, whether they count or not, newest first.", content: {application/json: {schema: {$ref: "#/components/schemas/ResultPage"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/competitions/{id}/matches/{match}:
    parameters: [$ref: "#/components/parameters/id", $ref: "#/components/parameters/match"]
    get:
      operationId: getResult
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
    delete:
      operationId: voidResult
      description: The result stays listed, and no upload makes it count again.
      security: [admin: []]
      responses:
        "200": {$ref: "#/components/responses/Result"}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/competitions/{id}/matches/{match}/proof:
    parameters: [$ref: "#/components/parameters/id", $ref: "#/components/parameters/match"]
    get:
      operationId: getResultProof
      parameters:
        - {name: dispute, in: query, description: "Gives the proof of this dispute, counting from 1.", schema: {type: integer, minimum: 1}}
      responses:
        "200": {$ref: "#/components/responses/Proof"}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/competitions/{id}/season:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      operationId: getSeason
      description: Gives the newest season proof. Unless its operator says otherwise, a server starts one when it is first asked.
      responses:
        "200": {description: A season file., content: {application/json: {}}}
        "404": {$ref: "#/components/responses/Refusal", description: "There is none, and the message says whether one is coming."}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/competitions/{id}/season/counts:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      operationId: getSeasonCounts
      description: Says how far the season proof reaches, and starts none.
      responses:
        "200": {description: Its counts., content: {application/json: {schema: {$ref: "#/components/schemas/SeasonCounts"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/competitions/{id}/season/matches:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      operationId: listSeasonEntries
      parameters:
        - {name: offset, in: query, schema: {type: integer, minimum: 0, default: 0}}
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: "Its matches, in the order in which they came.", content: {application/json: {schema: {$ref: "#/components/schemas/EntryPage"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/competitions/{id}/season/matches/{match}:
    parameters: [$ref: "#/components/parameters/id", $ref: "#/components/parameters/match"]
    get:
      operationId: getMatchReceipt
      responses:
        "200": {description: A receipt file., content: {application/json: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/competitions/{id}/season/players/{key}:
    parameters:
      - $ref: "#/components/parameters/id"
      - {name: key, in: path, required: true, schema: {$ref: "#/components/schemas/Hex"}}
    get:
      operationId: getPlayerReceipt
      responses:
        "200": {description: A receipt file., content: {application/json: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/competitions/{id}/matches/{match}/void:
    parameters: [$ref: "#/components/parameters/id", $ref: "#/components/parameters/match"]
    delete:
      operationId: unvoidResult
      security: [admin: []]
      responses:
        "200": {$ref: "#/components/responses/Result"}
        "422": {$ref: "#/components/responses/Refusal", description: The pair has since reached its limit.}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/competitions/{id}/matches/{match}/files:
    parameters: [$ref: "#/components/parameters/id", $ref: "#/components/parameters/match"]
    post:
      operationId: handInMatchFile
      description: >-
        A file with another winner suspends the result. With a file from each side, the server rules if it can.
        The file becomes public.
      requestBody: {required: true, description: The finished file of a disputed match., content: {application/json: {}}}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        "409": {$ref: "#/components/responses/Refusal", description: "`not_disputed`, `unproved` or `too_many_files`."}
        "422": {$ref: "#/components/responses/Refusal", description: "The file is illegal, unfinished or of another match."}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/competitions/{id}/matches/{match}/files/{history}:
    parameters:
      - $ref: "#/components/parameters/id"
      - $ref: "#/components/parameters/match"
      - {name: history, in: path, required: true, description: From the result's files., schema: {$ref: "#/components/schemas/Hex"}}
    get:
      operationId: getMatchFile
      responses:
        "200": {description: A match file., content: {application/json: {}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/competitions/{id}/matches/{match}/ruling:
    parameters: [$ref: "#/components/parameters/id", $ref: "#/components/parameters/match"]
    put:
      operationId: uphold
      description: Replaces any ruling, and undoes any void.
      security: [admin: []]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Decision"}}}
      responses:
        "200": {$ref: "#/components/responses/Result"}
        "409": {$ref: "#/components/responses/Refusal", description: "The match has one proved ending, with another winner."}
        "422": {$ref: "#/components/responses/Refusal", description: "It was void, and the pair has since reached its limit."}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/challenges:
    post:
      operationId: newChallenge
      responses:
        "200": {description: It serves one request within two minutes., content: {application/json: {schema: {$ref: "#/components/schemas/Challenge"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/competitions/{id}/signups:
    parameters: [$ref: "#/components/parameters/id"]
    post:
      operationId: signUp
      description: Takes a request with the purpose sign_up.
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Request"}}}}
      responses:
        "201": {description: The player has joined., content: {application/json: {schema: {$ref: "#/components/schemas/Admission"}}}}
        "200": {description: "The player had joined, and keeps their name.", content: {application/json: {schema: {$ref: "#/components/schemas/Admission"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/competitions/{id}/passes:
    parameters: [$ref: "#/components/parameters/id"]
    post:
      operationId: signIn
      description: Takes a request with the purpose sign_in.
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Request"}}}}
      responses:
        "200": {description: The player's pass., content: {application/json: {schema: {$ref: "#/components/schemas/Admission"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/competitions/{id}/queue:
    parameters: [$ref: "#/components/parameters/id"]
    post:
      operationId: enterQueue
      description: >-
        Takes a request with the purpose queue. The ticket has a table at once in a solo game, and if a table still
        awaits the player's consent.
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Request"}}}}
      responses:
        "200": {$ref: "#/components/responses/Ticket"}
        "422": {$ref: "#/components/responses/Refusal", description: "The terms do not let the player start a match now."}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/competitions/{id}/tables:
    parameters: [$ref: "#/components/parameters/id"]
    get:
      operationId: listTables
      parameters:
        - {name: player, in: query, description: Lists only the tables of this key., schema: {$ref: "#/components/schemas/Hex"}}
      responses:
        "200": {description: "The live matches that have no result yet, newest first.", content: {application/json: {schema: {$ref: "#/components/schemas/TableList"}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/tickets/{ticket}:
    parameters: [{name: ticket, in: path, required: true, schema: {type: string}}]
    get:
      operationId: awaitTicket
      description: Waits up to 20 seconds for a table. A ticket on which nobody waits lapses after 10.
      responses:
        "200": {$ref: "#/components/responses/Ticket"}
        "404": {$ref: "#/components/responses/Refusal", description: "The ticket has lapsed, or the server has restarted. Queue again."}
        default: {$ref: "#/components/responses/Refusal"}
    delete:
      operationId: leaveQueue
      responses:
        "200": {$ref: "#/components/responses/Ticket", description: It has a table if the player was paired first.}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/tables/{table}:
    parameters: [$ref: "#/components/parameters/table", $ref: "#/components/parameters/pass"]
    get:
      operationId: readTable
      parameters: [$ref: "#/components/parameters/after"]
      responses:
        "200": {description: The next events., content: {application/json: {schema: {$ref: "#/components/schemas/Update"}}}}
        "403": {$ref: "#/components/responses/Refusal", description: "The table has no spectators."}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/tables/{table}/events:
    parameters: [$ref: "#/components/parameters/table", $ref: "#/components/parameters/pass"]
    get:
      operationId: followTable
      parameters:
        - $ref: "#/components/parameters/after"
        - {name: Last-Event-ID, in: header, description: Takes the place of after., schema: {type: integer}}
      responses:
        "200":
          description: >-
            Server-sent events. The data of each is an Update, and its id is the number of the last event sent.
            The first comes at once, and the stream ends when the table closes.
          content: {text/event-stream: {}}
        "403": {$ref: "#/components/responses/Refusal", description: "The table has no spectators."}
        default: {$ref: "#/components/responses/Refusal"}
    post:
      operationId: postEvents
      description: Takes all of the events or none, and skips those that the table has. Only a seat needs the pass.
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Post"}}}}
      responses:
        "200": {description: The events are on disk., content: {application/json: {schema: {$ref: "#/components/schemas/PostReceipt"}}}}
        "409": {$ref: "#/components/responses/Refusal", description: "An event is out of order, its place is taken, or the table is closed."}
        "422": {$ref: "#/components/responses/Refusal", description: "A signature or an action is illegal, or no attempt is left."}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/tables/{table}/match:
    parameters: [$ref: "#/components/parameters/table", $ref: "#/components/parameters/pass"]
    get:
      operationId: getTableMatch
      responses:
        "200": {description: The match file so far., content: {application/json: {}}}
        "403": {$ref: "#/components/responses/Refusal", description: "The table has no spectators."}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/matches:
    post:
      operationId: postMatch
      security: [prover: []]
      requestBody: {required: true, description: A match file with every consent and any number of actions., content: {application/json: {}}}
      responses:
        "202": {$ref: "#/components/responses/Job", description: "Something was new, and is on disk."}
        "200": {$ref: "#/components/responses/Job", description: Nothing was new.}
        "409": {$ref: "#/components/responses/Refusal", description: The match has another action in that place.}
        "422": {$ref: "#/components/responses/Refusal", description: The setup or an action is illegal.}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/matches/{match}/actions:
    parameters: [$ref: "#/components/parameters/match"]
    post:
      operationId: postActions
      security: [prover: []]
      requestBody:
        required: true
        description: One signed action as a match file holds it, or a list of consecutive ones. All are taken, or none.
        content: {application/json: {schema: {oneOf: [type: object, {type: array, items: {type: object}}]}}}
      responses:
        "202": {$ref: "#/components/responses/Job", description: "An action was new, and is on disk."}
        "200": {$ref: "#/components/responses/Job", description: None was new.}
        "409": {$ref: "#/components/responses/Refusal", description: "The match has another action in that place, or lacks an earlier one."}
        "422": {$ref: "#/components/responses/Refusal", description: An action is illegal.}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/matches/{match}:
    parameters: [$ref: "#/components/parameters/match"]
    get:
      operationId: getJob
      security: [prover: []]
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/matches/{match}/proof:
    parameters: [$ref: "#/components/parameters/match"]
    get:
      operationId: getJobProof
      security: [prover: []]
      responses:
        "200": {$ref: "#/components/responses/Proof"}
        "409": {$ref: "#/components/responses/Refusal", description: The job is not done.}
        default: {$ref: "#/components/responses/Refusal"}

components:
  securitySchemes:
    admin: {type: http, scheme: bearer}
    prover: {type: http, scheme: bearer}
  parameters:
    id: {name: id, in: path, required: true, schema: {type: string}}
    match: {name: match, in: path, required: true, schema: {$ref: "#/components/schemas/Hex"}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
    table: {name: table, in: path, required: true, schema: {$ref: "#/components/schemas/TableID"}}
    pass: {name: pass, in: query, description: "A player's pass, which may be sent as a bearer token instead.", schema: {type: string}}
    after: {name: after, in: query, description: How many events the client has., schema: {type: integer, minimum: 0, default: 0}}
  responses:
    Ticket: {description: The ticket., content: {application/json: {schema: {$ref: "#/components/schemas/Ticket"}}}}
    Refusal: {description: A refusal., content: {application/json: {schema: {$ref: "#/components/schemas/ErrorBody"}}}}
    Competition: {description: The competition., content: {application/json: {schema: {$ref: "#/components/schemas/Competition"}}}}
    Result: {description: The result., content: {application/json: {schema: {$ref: "#/components/schemas/Result"}}}}
    Job: {description: The job., content: {application/json: {schema: {$ref: "#/components/schemas/Job"}}}}
    Proof: {description: A proof file., content: {application/json: {}}}
  schemas:
    Hex: {type: string, pattern: "^[0-9a-f]{64}$"}
    Time: {type: string, format: date-time}
    SeasonCounts:
      type: object
      properties:
        players: {type: integer}
        admitted: {type: integer, description: How many of the players were added after the start.}
        matches: {type: integer, description: "All that were taken in, even if they are now void."}
        voids: {type: integer}
        rulings: {type: integer}
        rounds: {type: integer}
    EntryPage:
      type: object
      properties:
        matches: {type: array, items: {$ref: "#/components/schemas/Entry"}}
    Entry:
      type: object
      properties:
        match: {$ref: "#/components/schemas/Hex"}
        players: {type: array, items: {$ref: "#/components/schemas/Hex"}}
        winner: {type: [integer, "null"]}
        score: {type: integer}
        attempt: {type: integer}
        void: {type: boolean}
        ruled: {type: boolean}
    BySeat: {type: array, maxItems: 8, items: {type: integer}}
    TableID: {type: string, pattern: "^[0-9a-f]{32}$", description: The nonce of the match's setup.}
    Signature: {type: string, pattern: "^[0-9a-f]{128}$"}
    Stage: {enum: [seating, playing, proving, counted, uncounted, cancelled]}
    Challenge:
      type: object
      properties:
        challenge: {type: string}
    Request:
      type: object
      required: [purpose, context, challenge, key, signature]
      properties:
        purpose: {enum: [sign_up, sign_in, queue]}
        context: {type: string, description: The competition's.}
        challenge: {type: string}
        name: {type: string, description: For a sign-up.}
        invitation: {type: string, maxLength: 64, description: Pairs the player only with those who give the same.}
        key: {$ref: "#/components/schemas/Hex"}
        signature: {$ref: "#/components/schemas/Signature"}
    Admission:
      type: object
      properties:
        name: {type: string}
        pass: {type: string}
    Ticket:
      type: object
      properties:
        id: {type: string}
        pass: {type: string}
        table: {$ref: "#/components/schemas/TableID"}
        waiting: {type: integer, description: How many are in the same queue.}
    TableList:
      type: object
      properties:
        tables: {type: array, items: {$ref: "#/components/schemas/Listing"}}
        waiting: {type: integer, description: How many are in the public queue.}
    Listing:
      type: object
      properties:
        table: {$ref: "#/components/schemas/TableID"}
        stage: {$ref: "#/components/schemas/Stage"}
        players: {type: array, items: {$ref: "#/components/schemas/Occupant"}}
        actions: {type: integer}
        watchable: {type: boolean, description: Whether it can be read with no pass.}
    Occupant:
      type: object
      properties:
        key: {$ref: "#/components/schemas/Hex"}
        name: {type: string}
    Event:
      type: object
      description: Has exactly one field beside its number.
      properties:
        number: {type: integer, description: From 1. A player leaves it out.}
        offer: {$ref: "#/components/schemas/Offer"}
        seated: {type: object, description: The setup's next player.}
        consent: {$ref: "#/components/schemas/Consent"}
        pending: {type: object, description: A signed roll that awaits its countersignature.}
        action: {type: object, description: A signed action as a match file holds it.}
        closed: {$ref: "#/components/schemas/Closing"}
    Offer:
      type: object
      properties:
        competition: {type: string}
        setup: {type: object, description: "As in a match file, with no players yet."}
        seats: {type: array, items: {$ref: "#/components/schemas/Occupant"}}
        clock_seconds: {type: integer, description: 0 if the server is not the referee.}
    Consent:
      type: object
      required: [seat, signature, entry]
      properties:
        seat: {type: integer}
        signature: {$ref: "#/components/schemas/Signature"}
        entry: {$ref: "#/components/schemas/Signature"}
    Closing:
      type: object
      properties:
        stage: {$ref: "#/components/schemas/Stage"}
        reason: {type: string, description: Why the match does not count.}
        late: {type: integer, description: The seat whose absence cancelled the match.}
    Update:
      type: object
      properties:
        events: {type: array, maxItems: 256, items: {$ref: "#/components/schemas/Event"}}
        last: {type: integer, description: The number of the table's latest event.}
        stage: {$ref: "#/components/schemas/Stage"}
        match: {$ref: "#/components/schemas/Hex"}
        clock: {$ref: "#/components/schemas/Clock"}
        failure: {type: string, description: Set while the proof is held up by a fault.}
    Clock:
      type: object
      properties:
        seat: {type: integer}
        millis_left: {type: integer}
    Post:
      type: object
      required: [events]
      properties:
        events: {type: array, maxItems: 1024, items: {$ref: "#/components/schemas/Event"}}
    PostReceipt:
      type: object
      properties:
        last: {type: integer, description: The number of the table's latest event.}
    ErrorBody:
      type: object
      properties:
        error: {$ref: "#/components/schemas/Error"}
    Error:
      type: object
      x-codes:
        - {code: usage, status: 400, meaning: "A query or a ruling is malformed."}
        - {code: bad_file, status: 400, meaning: "The body is not what the route takes."}
        - {code: bad_terms, status: 400, meaning: "The terms are not valid."}
        - {code: unauthorized, status: 401, meaning: "The route's token is missing or wrong."}
        - {code: not_found, status: 404, meaning: "There is no such route or record."}
        - {code: wrong_method, status: 405, meaning: "The route takes another method."}
        - {code: timeout, status: 408, meaning: "The request took too long to arrive."}
        - {code: exists, status: 409, meaning: "A competition already has this ID."}
        - {code: dispute, status: 409, meaning: "The match has another result, or is suspended."}
        - {code: not_disputed, status: 409, meaning: "The match has only one proved ending."}
        - {code: unproved, status: 409, meaning: "No proof has this result."}
        - {code: too_many_files, status: 409, meaning: "This result has all the files allowed."}
        - {code: out_of_order, status: 409, meaning: "The job or table lacks an earlier action or event."}
        - {code: forked_history, status: 409, meaning: "The job or table has another action in that place."}
        - {code: not_ready, status: 409, meaning: "The job has no proof yet."}
        - {code: too_large, status: 413, meaning: "The body, or a list in it, is over a limit."}
        - {code: invalid_proof, status: 422, meaning: "The proof does not verify."}
        - {code: wrong_level, status: 422, meaning: "The proof is of only part of a match."}
        - {code: key_mismatch, status: 422, meaning: "The proof or match uses other keys."}
        - {code: missing_keys, status: 422, meaning: "The server lacks a key. GET /v1/keys says so with 404."}
        - {code: not_open, status: 422, meaning: "The competition has not opened yet."}
        - {code: closed, status: 422, meaning: "The competition has closed."}
        - {code: wrong_game, status: 422, meaning: "The match is of another game or version."}
        - {code: wrong_context, status: 422, meaning: "The match has another context."}
        - {code: wrong_referee, status: 422, meaning: "The match lacks the referee of the terms."}
        - {code: not_on_roster, status: 422, meaning: "A player is not on the roster."}
        - {code: custom_setup, status: 422, meaning: "The terms do not admit the match's setup."}
        - {code: merged_proof, status: 422, meaning: "The terms do not accept merged proofs."}
        - {code: pair_limit, status: 422, meaning: "The pair has had all the matches that count."}
        - {code: attempt_limit, status: 422, meaning: "The player has spent every attempt."}
        - {code: not_issued, status: 422, meaning: "The server did not issue this solo match."}
        - {code: bad_player, status: 422, meaning: "The name or the key cannot be on the roster."}
        - {code: signup_closed, status: 422, meaning: "Only an admin adds players to this roster."}
        - {code: roster_full, status: 422, meaning: "The roster is at its limit."}
        - {code: void, status: 422, meaning: "An admin has voided the match."}
        - {code: wrong_match, status: 422, meaning: "The file is of another match."}
        - {code: unfinished, status: 422, meaning: "The match file has no ending."}
        - {code: bad_challenge, status: 401, meaning: "The challenge is used, stale or not this server's."}
        - {code: bad_request, status: 401, meaning: "The request is not signed for this route and competition."}
        - {code: no_watching, status: 403, meaning: "Only its players may follow this match."}
        - {code: left_queue, status: 409, meaning: "The player has given up the ticket."}
        - {code: table_closed, status: 409, meaning: "The live match takes no more events."}
        - {code: too_many_tables, status: 409, meaning: "The player is in all the live matches allowed."}
        - {code: live_match, status: 409, meaning: "The match is live, so only the server's history of it counts."}
        - {code: not_live, status: 422, meaning: "The terms do not let the server host the match."}
        - {code: rate_limited, status: 429, meaning: "The client is over its rate."}
        - {code: busy, status: 429, meaning: "The server has all the work that it can take."}
        - {code: queue_full, status: 429, meaning: "The proving queue, or the number of live matches, is at its limit."}
        - {code: internal, status: 500, meaning: "The server has a fault, which is in its log."}
        - {code: disk_full, status: 507, meaning: "The server's disk is full."}
        - {code: store_failed, status: 507, meaning: "The server cannot write to its disk."}
      properties:
        code: {type: string, description: "One of x-codes, or with 422 the code of a game's rule."}
        message: {type: string}
        action: {type: integer, description: "The number of the action at fault, from 1."}
    Entrant:
      type: object
      required: [name, key]
      properties:
        name: {type: string, maxLength: 100}
        key: {$ref: "#/components/schemas/Hex"}
    Terms:
      type: object
      properties:
        id: {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$"}
        game: {type: string}
        referee: {$ref: "#/components/schemas/Hex"}
        no_referee: {type: boolean, description: "Stands in for a referee. With neither, the server referees."}
        rank: {enum: [rating, best_score, placement], description: "For two seats, one, and three to eight. The server fills it in."}
        signup: {enum: [roster, open], default: roster}
        clock_seconds: {type: integer, minimum: 1, default: 60, description: How long the server waits for a seat. It must be the referee.}
        no_spectators: {type: boolean}
        max_attempts: {type: integer, minimum: 0, description: "For a solo game that the server referees. 0 is no limit."}
        no_pair_limit: {type: boolean, writeOnly: true, description: The same as a max_per_pair of 0.}
        roster: {type: array, maxItems: 10000, items: {$ref: "#/components/schemas/Entrant"}}
        opens: {$ref: "#/components/schemas/Time"}
        closes: {$ref: "#/components/schemas/Time"}
        closed: {type: boolean}
        max_per_pair: {type: integer, minimum: 0, description: "0 is no limit. Left out, it is 10 under open sign-up."}
        setups:
          type: array
          maxItems: 64
          items: {type: object}
          description: The game's options, of which a match must have one. Given none, the server pins the game's fair one.
        custom_setups: {type: boolean, description: Admits every other legal setup too.}
        merged_proofs:
          type: boolean
          description: >-
            Accepts merged proofs as well as flat ones. The server pins the keys of the lift and the join,
            and first makes them if it lacks them. To clear it leaves those pins.
    Competition:
      allOf: [$ref: "#/components/schemas/Terms"]
      properties:
        context: {type: string, description: What its matches must have. The server gives it.}
        former: {type: array, description: Players who have a result and have left the roster., items: {$ref: "#/components/schemas/Entrant"}}
        moves:
          type: array
          description: Records that an admin gave to new keys, oldest first. Results keep the keys that were proved.
          items: {type: object, properties: {from: {$ref: "#/components/schemas/Hex"}, to: {$ref: "#/components/schemas/Hex"}, made: {$ref: "#/components/schemas/Time"}}}
        server_referees: {type: boolean}
        rules_version: {type: integer}
        keys:
          type: array
          description: A result counts only if its proof rests on these alone. The list only grows.
          items: {type: object, properties: {circuit: {type: string}, key: {$ref: "#/components/schemas/Hex"}}}
        created: {$ref: "#/components/schemas/Time"}
        counted: {type: integer}
    CompetitionList:
      type: object
      properties:
        competitions: {type: array, items: {$ref: "#/components/schemas/Competition"}}
    Receipt:
      type: object
      properties:
        counted: {type: integer, description: How many matches the upload added.}
        matches: {type: array, items: {$ref: "#/components/schemas/Verdict"}}
    Verdict:
      type: object
      properties:
        match: {$ref: "#/components/schemas/Hex"}
        status: {enum: [200, 201, 409, 422], description: What a proof of this match alone would get.}
        scores: {$ref: "#/components/schemas/BySeat"}
        places: {$ref: "#/components/schemas/BySeat"}
        error: {$ref: "#/components/schemas/Error"}
    Outcome:
      type: object
      properties:
        finished: {type: boolean}
        winner: {type: [integer, "null"], description: A seat.}
        ended_by: {enum: [play, resign, timeout, null]}
        scores: {$ref: "#/components/schemas/BySeat", description: Absent from a result that was stored before there were scores.}
        places: {$ref: "#/components/schemas/BySeat", description: "From 1, and shared by seats that tie. Absent until the match is finished."}
        unranked: {type: boolean, description: The game has no winner.}
    Dispute:
      description: What a proof says of a match, and which proof that is.
      allOf: [$ref: "#/components/schemas/Outcome"]
      properties:
        game: {type: string}
        match: {$ref: "#/components/schemas/Hex"}
        context: {type: string}
        players: {type: array, items: {$ref: "#/components/schemas/Hex"}}
        referee: {type: [string, "null"]}
        first_action: {type: integer}
        actions: {type: integer}
        anchored: {type: boolean}
        proof: {$ref: "#/components/schemas/Hex", description: The SHA-256 of the proof file.}
        received: {$ref: "#/components/schemas/Time"}
        history: {$ref: "#/components/schemas/Hex", description: The hash of the actions.}
    MatchFile:
      allOf: [$ref: "#/components/schemas/Outcome"]
      properties:
        history: {$ref: "#/components/schemas/Hex"}
        received: {$ref: "#/components/schemas/Time"}
    Decision:
      type: object
      required: [reason]
      properties:
        winner: {$ref: "#/components/schemas/Hex", description: A player's key.}
        draw: {type: boolean, description: Stands in for a winner.}
        places: {$ref: "#/components/schemas/BySeat", description: Stands in for a winner.}
        score: {type: integer, description: "For a solo match, the score of one of its proved endings."}
        reason: {type: string, maxLength: 1000}
    Ruling:
      type: object
      properties:
        winner: {type: [integer, "null"], description: "A seat, or null for a draw."}
        scores: {$ref: "#/components/schemas/BySeat", description: Only for a solo match.}
        places: {$ref: "#/components/schemas/BySeat", description: Only for three or more seats.}
        by: {enum: [server, admin]}
        reason: {type: string}
        made: {$ref: "#/components/schemas/Time"}
    Result:
      description: >-
        The ending that was upheld, or else the first to arrive. It counts unless it is void or suspended,
        and with the ruling's winner if there is a ruling.
      allOf: [$ref: "#/components/schemas/Dispute"]
      properties:
        suspended: {type: boolean}
        ruling: {$ref: "#/components/schemas/Ruling"}
        files: {type: array, items: {$ref: "#/components/schemas/MatchFile"}}
        void: {type: boolean}
        voided: {$ref: "#/components/schemas/Time"}
        disputes: {type: array, items: {$ref: "#/components/schemas/Dispute"}}
    ResultPage:
      type: object
      properties:
        matches: {type: array, items: {$ref: "#/components/schemas/Result"}}
        next: {type: string}
    Opponent:
      allOf: [$ref: "#/components/schemas/Entrant"]
      properties:
        played: {type: integer}
        wins: {type: integer}
        draws: {type: integer}
        losses: {type: integer}
    Standing:
      allOf: [$ref: "#/components/schemas/Opponent"]
      properties:
        rank: {type: integer, description: "From 1, or 0 for a player who has not played."}
        points: {type: number, description: "1 for each opponent placed below in a match, and a half for each placed level."}
        rating: {type: integer, description: Only where ranks go by it.}
        best_score: {type: integer, description: Only where ranks go by it.}
    Standings:
      type: object
      properties:
        rank: {enum: [rating, best_score, placement]}
        standings: {type: array, items: {$ref: "#/components/schemas/Standing"}}
        players: {type: integer, description: The length of the whole table.}
        counted: {type: integer}
        suspended: {type: array, description: Disputed matches that await a ruling., items: {$ref: "#/components/schemas/Hex"}}
    Player:
      allOf: [$ref: "#/components/schemas/Standing"]
      properties:
        attempts: {type: integer, description: "The solo matches issued to the player, finished or not."}
        opponents: {type: array, description: Each has the player's record against them., items: {$ref: "#/components/schemas/Opponent"}}
    Job:
      allOf: [$ref: "#/components/schemas/Outcome"]
      properties:
        match: {$ref: "#/components/schemas/Hex"}
        game: {type: string}
        state: {enum: [waiting, proving, folding, done, failed]}
        actions: {type: integer}
        proved: {type: integer}
        failure: {type: string}
