package vault

import (
	"database/sql"

	"cairn/backend/memory"
)

// PutVector stores an item's vector with the model that made it, in place of any other.
func (tx *Tx) PutVector(block, item memory.ID, model string, vector memory.Vector) error {
	data := make([]byte, len(vector.Values))
	for i, value := range vector.Values {
		data[i] = byte(value)
	}
	return tx.exec("INSERT OR REPLACE INTO vectors (block_id, item_id, model, scale, data) VALUES (?, ?, ?, ?, ?)",
		block, item, model, vector.Scale, data)
}

// RemoveVector drops an item's vector.
func (tx *Tx) RemoveVector(block, item memory.ID) error {
	return tx.exec("DELETE FROM vectors WHERE block_id = ? AND item_id = ?", block, item)
}

// ClearVectors drops every vector.
func (tx *Tx) ClearVectors() error { return tx.exec("DELETE FROM vectors") }

// MoveVector takes an item's vector to another Block, and returns it if the model made it.
func (tx *Tx) MoveVector(from, to, item memory.ID, model string) (memory.Vector, error) {
	var moved memory.Vector
	err := tx.exec("UPDATE OR REPLACE vectors SET block_id = ? WHERE block_id = ? AND item_id = ?", to, from, item)
	if err == nil {
		err = tx.eachVector(func(_ memory.ID, vector memory.Vector) { moved = vector }, " AND item_id = ?", to, model, item)
	}
	return moved, err
}

// EachVector visits the vectors that a model made for a Block.
func (tx *Tx) EachVector(block memory.ID, model string, visit func(item memory.ID, vector memory.Vector)) error {
	return tx.eachVector(visit, "", block, model)
}

func (tx *Tx) eachVector(visit func(memory.ID, memory.Vector), also string, args ...any) error {
	return tx.query(func(rows *sql.Rows) error {
		var item string
		var scale float64
		var data sql.RawBytes
		if err := rows.Scan(&item, &scale, &data); err != nil {
			return err
		}
		vector := memory.Vector{Scale: float32(scale), Values: make([]int8, len(data))}
		for i, value := range data {
			vector.Values[i] = int8(value)
		}
		visit(memory.ID(item), vector)
		return nil
	}, "SELECT item_id, scale, data FROM vectors WHERE block_id = ? AND model = ?"+also, args...)
}
