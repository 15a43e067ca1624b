package server

import (
	"bytes"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/turnfold/turnfold/aggregator"
	"github.com/turnfold/turnfold/client/httpapi"
)

// This file bounds the work of an uploaded proof. A verifier hashes every span of a statement before the
// pairing check that would expose it, and one merged proof can name any number of spans.

// maxStatementParts is more JSON objects than the statements of an upload within the other limits have. In a
// merged proof, a span may come with its run, that run's key and a node above it.
const maxStatementParts = 6 * maxSpans

// readUpload decodes a proof file, and refuses one that would be too much work to verify.
func readUpload(r io.Reader) (*aggregator.Proof, error) {
	text, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	if statementParts(text) > maxStatementParts {
		const message = "an upload's statements have at most %d spans, nodes and keys"
		return nil, httpapi.Errorf(httpapi.CodeTooLarge, message, maxStatementParts)
	}
	proof, err := aggregator.ReadProof(bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	if folds := max(len(proof.Proofs), len(proof.Statements)); folds > maxFolds {
		const message = "%d folds are over the limit of %d in an upload"
		return nil, httpapi.Errorf(httpapi.CodeTooLarge, message, folds, maxFolds)
	}
	if spans := spansIn(proof); spans > maxSpans {
		const message = "%d spans are over the limit of %d in an upload"
		return nil, httpapi.Errorf(httpapi.CodeTooLarge, message, spans, maxSpans)
	}
	return proof, nil
}

// statementParts counts the objects in a proof file's statements, and the nulls that could stand for objects. Each
// takes a few bytes of the file, and many times that once it is decoded. It reads as far as the text is JSON.
func statementParts(text []byte) int {
	in := jsontext.NewDecoder(bytes.NewBuffer(text))
	parts := 0
	isInStatements := false
	for {
		token, err := in.ReadToken()
		if err != nil {
			return parts
		}
		switch kind := token.Kind(); {
		case kind == '"' && in.StackDepth() == 1:
			isInStatements = token.String() == "statements"
		case isInStatements && (kind == '{' || kind == 'n'):
			parts++
		}
	}
}

func spansIn(proof *aggregator.Proof) int {
	spans := 0
	for _, statement := range proof.Statements {
		for _, run := range statement.Runs() {
			spans += len(run.Spans)
		}
	}
	return spans
}

// requestsIn returns how many requests an upload counts as, towards its client's rate.
func requestsIn(proof *aggregator.Proof) int {
	return max(1, len(proof.Proofs), len(proof.Claim.Matches), spansIn(proof)/spansPerRequest)
}
