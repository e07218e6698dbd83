package main

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"

	_ "modernc.org/sqlite"
)

//go:embed schema.sql
var schema string

var errTooFew = errors.New("not enough in stock")

// A Product is something that the shop sells.
type Product struct {
	Slug        string
	Name        string
	Description string
	Cents       int
	Stock       int
}

// A Store keeps the products and the orders.
type Store struct{ *sql.DB }

func openStore(ctx context.Context, file string) (*Store, error) {
	db, err := sql.Open("sqlite", file)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // each connection would have a :memory: of its own
	if _, err := db.ExecContext(ctx, schema); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &Store{db}, nil
}

// Search returns the products whose name holds text.
func (s *Store) Search(ctx context.Context, text string) ([]Product, error) {
	return s.products(ctx, "instr(lower(name), lower(?)) > 0", text)
}

// Product returns one product, or [sql.ErrNoRows].
func (s *Store) Product(ctx context.Context, slug string) (Product, error) {
	found, err := s.products(ctx, "slug = ?", slug)
	if err != nil {
		return Product{}, err
	} else if len(found) == 0 {
		return Product{}, sql.ErrNoRows
	}
	return found[0], nil
}

func (s *Store) products(ctx context.Context, condition string, args ...any) ([]Product, error) {
	rows, err := s.QueryContext(ctx, "SELECT slug, name, description, cents, stock FROM products WHERE "+condition+" ORDER BY name", args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var products []Product
	for rows.Next() {
		var p Product
		if err := rows.Scan(&p.Slug, &p.Name, &p.Description, &p.Cents, &p.Stock); err != nil {
			return nil, err
		}
		products = append(products, p)
	}
	return products, rows.Err()
}

// Order takes some of a product out of stock, and returns the order's number.
func (s *Store) Order(ctx context.Context, slug string, quantity int) (number int, _ error) {
	tx, err := s.BeginTx(ctx, nil)
	if err != nil {
		return 0, err
	}
	defer func() { _ = tx.Rollback() }()
	var left int
	if err := tx.QueryRowContext(ctx, "UPDATE products SET stock = stock - ? WHERE slug = ? RETURNING stock", quantity, slug).Scan(&left); err != nil {
		return 0, err
	} else if left < 0 {
		return 0, errTooFew
	}
	if err := tx.QueryRowContext(ctx, "INSERT INTO orders (product, quantity) VALUES (?, ?) RETURNING id", slug, quantity).Scan(&number); err != nil {
		return 0, err
	}
	return number, tx.Commit()
}
